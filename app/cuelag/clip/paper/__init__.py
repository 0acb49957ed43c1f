"""The paper's own model, `emissions=paper`: a walk between every two cues, and learned ψ."""
