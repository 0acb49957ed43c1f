# Tokens, stems and compounds for texts and terms in a JSON file. Prints the best of three times.
suppressMessages(library(quanteda))
quanteda_options(threads = 1)
input <- jsonlite::fromJSON(commandArgs(trailingOnly = TRUE)[1])
cues <- phrase(input$terms, separator = "_")
find_cues <- function() {
  stems <- tokens_wordstem(tokens_tolower(tokens(input$texts)), language = "porter")
  tokens_compound(stems, cues, valuetype = "fixed", case_insensitive = FALSE, join = FALSE)
}
cat(min(replicate(3, system.time(find_cues())[["elapsed"]])), format(packageVersion("quanteda")))
