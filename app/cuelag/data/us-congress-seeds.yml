# The seeds of the lexicon us-congress. They are model-written, and were kept or dropped by their
# passages in the references: how many authors use each, and whether mostly on its own side.
# A seed matches as written, in any case; * stands for any letters.
# To change them, copy this file and give it to `cuelag learn --seeds`.
left:
  far-left: [working class, imperialism, imperialist*, class struggle, class war, the bosses, neoliberal*,
    oligarch*, capitalist system, capitalist class, anti-capitalist, labor movement, social movements,
    colonialism, corporate power, political revolution, democratic socialis*, billionaire class,
    the 1 percent, austerity, mass movement*, the socialist movement]
  progressive: [living wage, income inequality, economic inequality, racial wealth gap, mass incarceration,
    environmental justice, racial justice, climate justice, economic justice, reproductive justice,
    systemic racism, structural racism, institutional racism, corporate greed, fossil fuel industry,
    millionaires and billionaires, citizens united, communities of color, universal health care,
    low-income communities, marginalized communities, big polluters]
  religious-left: [social gospel, brother's keeper, least of these, the least among us, moral document*,
    the gospel*, scripture*, love thy neighbor, faith communit*, works of mercy, beloved community,
    interfaith, welcome the stranger, god's creation, god's love, kingdom of god, catholic social,
    peacemakers, jesus said, sermon on the mount, feed the hungry]
  center-left: [workforce development, job training, skills training, apprenticeship*, innovation economy,
    clean energy economy, clean energy jobs, advanced manufacturing, strengthen the middle class,
    middle-class tax, 21st century economy, jobs of the future, skilled workforce, community college*,
    invest in education, opportunity and responsibility]
center: [across the aisle, both sides of the aisle, across party lines, common ground, bipartisanship,
  bipartisan solution*, bipartisan compromise, bipartisan way, partisan gridlock, partisan bickering,
  partisan politics, partisanship, put politics aside, country over party, problem solvers, civility]
right:
  center-right: [job creators, pro-growth, tax reform, entitlement reform, regulatory reform,
    regulatory relief, regulatory certainty, corporate tax rate, free enterprise, private sector solutions,
    red tape, burdensome regulations, balanced budget, free trade]
  libertarian: [individual liberty, personal liberty, individual rights, individual freedom, economic freedom,
    economic liberty, limited government, property rights, libertarian*, voluntary exchange, central plann*,
    government intervention, government coercion, crony capitalism, corporate welfare, occupational licens*,
    asset forfeiture, eminent domain, drug war, victimless, nanny state, surveillance state]
  populist: [globalist*, globalism, elites, elitist*, the swamp, political class, career politicians,
    washington establishment, forgotten men, forgotten man, america first, liberal media, mainstream media,
    big tech, cheap labor, foreign workers, middle america, bad trade, open borders]
  religious-right: [unborn, preborn, sanctity of life, sanctity of human life, sanctity of marriage, pro-life,
    right to life, culture of life, innocent life, abortion industry, religious liberty, traditional marriage,
    one man and one woman, judeo-christian, christian values, traditional values, god-given, almighty god,
    biblical]
  far-right: [illegal alien*, illegals, criminal alien*, anchor bab*, border invasion, sanctuary cities,
    executive amnesty, mass amnesty, deep state, radical left*, woke, cultural marxism, critical race theory,
    gender ideology, sharia, radical islam*, western civilization]
