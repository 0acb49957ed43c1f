# The seeds of the lexicon us-congress. They are model-written, and were kept or dropped by their
# passages in the references: how many authors use each, whether on its own side, and whether
# its ideology's other seeds find its passages.
# A seed matches as written, in any case; * stands for any letters.
# To change them, copy this file and give it to `cuelag learn --seeds`.
left:
  far-left: [capitalism, under capitalism, capitalist class, capitalist system, capitalists,
    anti-capitalist*, profit system, class struggle, class war, ruling class, the working class,
    the bosses, workers' power, general strike, marxis*, socialist organization*, social movements,
    mass movement*, mass struggle*, revolutionary movement*, neoliberal*, imperialism, imperialist*,
    american empire, u.s. empire, colonialism]
  progressive: [living wage, income inequality, economic inequality, racial wealth gap, mass incarceration,
    environmental justice, racial justice, climate justice, economic justice, reproductive justice,
    systemic racism, structural racism, institutional racism, corporate greed, fossil fuel industry,
    millionaires and billionaires, citizens united, communities of color, universal health care,
    low-income communities, marginalized communities, big polluters]
  religious-left: [love thy neighbor, brother's keeper, least of these, social gospel, the gospel*,
    scripture*, sermon on the mount, the prophets, kingdom of god, beloved community, faith communit*,
    faith tradition*, people of faith, congregations, catholic social, works of mercy, moral document*,
    peacemakers, disciples, god's children, god's creation]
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
  libertarian: [individual liberty, individual liberties, personal liberty, individual rights,
    individual freedom, free society, free markets, laissez-faire, property rights,
    private property, limited government, size of government, government interference,
    government intervention, government power, government monopoly, state power, statism,
    libertarianism, libertarians, rent-seeking, cronyism, occupational licens*, asset forfeiture,
    eminent domain, nanny state, surveillance state]
  populist: [elites, elitist*, liberal elite*, coastal elite*, ruling elite*, political elite*,
    global elite*, washington elite*, globalist*, the swamp, rigged, political class, ruling class,
    political establishment, washington establishment, career politicians, corrupt politicians,
    washington politicians, uniparty, beltway, insiders, lobbyists, special interests,
    powerful interests, big donors, well-connected, politically connected, oligarchy,
    ordinary americans, ordinary people, media elite*, liberal media, mainstream media, corporate media]
  religious-right: [unborn, preborn, sanctity of life, sanctity of human life, sanctity of marriage, pro-life,
    right to life, culture of life, innocent life, abortion industry, religious liberty, traditional marriage,
    one man and one woman, judeo-christian, christian values, traditional values, god-given, almighty god,
    biblical]
  far-right: [illegal alien*, illegals, criminal alien*, anchor bab*, border invasion, sanctuary cities,
    executive amnesty, mass amnesty, deep state, radical left*, woke, cultural marxism, critical race theory,
    gender ideology, sharia, radical islam*, western civilization]
