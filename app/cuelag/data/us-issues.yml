# The issues that `--issues us` stands for: subjects of US politics. They are model-written.
# A phrase names a subject and not a stance, so each list has the words of both sides.
# It matches as written, in any case; * stands for any letters. A longer phrase hides those in it.
# To change them, copy this file and give it to `--issues`.
taxes: [tax, taxes, taxed, taxing, taxation, taxable, tax cut*, tax code, tax relief, tax break*,
  tax credit*, tax rate*, tax increase*, tax hike*, tax reform, income tax*, payroll tax*,
  estate tax*, death tax*, irs, internal revenue, deductions, loopholes, capital gains]
budget: [budget, budgets, budgetary, deficit, deficits, national debt, federal debt, public debt,
  debt ceiling, debt limit, government spending, federal spending, wasteful spending, spending cut*,
  cut spending, spending bill*, discretionary spending, fiscal responsibility, fiscally,
  fiscal discipline, earmark*, pork, sequester, sequestration, shutdown, continuing resolution,
  balanced budget]
jobs: [jobs, job creat*, job growth, job loss*, job training, unemploy*, jobless, wage, wages,
  minimum wage, paycheck*, labor union*, unions, collective bargaining, workforce, workplace*,
  layoffs, laid off, equal pay, paid leave, sick leave, overtime, apprenticeship*, recession,
  economic growth, economic recovery, stimulus, inflation, cost of living]
business: [small business*, entrepreneur*, startup*, start-ups, regulations, regulatory, deregulat*,
  overregulation, red tape, wall street, banks, bankers, banking, dodd-frank, bailout*,
  financial crisis, financial institution*, financial system, financial market*, federal reserve,
  credit card*, hedge fund*, shareholders, antitrust, monopolies, consumer protection*, free enterprise]
trade: [trade deal*, trade agreement*, trade deficit*, trade polic*, trade war*, trade practices,
  trade barriers, trade negotiat*, free trade, fair trade, unfair trade, trading partner*,
  international trade, on trade, nafta, cafta, usmca, tpp, trans-pacific partnership, wto,
  world trade organization, tariff*, exports, exporters, imports, outsourc*, offshoring,
  jobs overseas, currency manipulat*, protectionis*]
health: [health care, healthcare, health insurance, health coverage, health plan*, uninsured,
  obamacare, affordable care act, aca, medicaid, medicare for all, single-payer, premiums,
  deductibles, pre-existing condition*, preexisting condition*, patients, doctors, physicians, nurses,
  hospital, hospitals, prescription*, drug prices, drug companies, pharmaceutical*, insulin,
  mental health, public health, disease, diseases, cancer, vaccin*, pandemic, covid*, coronavirus,
  opioid*, addiction, insurance companies]
retirement: [social security, medicare, seniors, senior citizens, retirement, retirees, pension,
  pensions, entitlement*, older americans, the elderly]
welfare: [poverty, the poor, poor people, poor families, welfare, food stamp*, snap benefits, hunger,
  food insecurity, safety net, low-income, homeless*, housing, foreclosure*, mortgage*, homeowner*,
  renters, eviction*, child care, childcare, work requirement*, income inequality]
education: [education, educational, educators, schools, public school*, school choice,
  school district*, teachers, students, student loan*, student debt, classroom*, tuition, college,
  colleges, universities, pell grant*, common core, no child left behind, vouchers, head start,
  preschool*, pre-k, curriculum]
immigration: [immigra*, migrant*, border, borders, border patrol, border security, deport*, amnesty,
  asylum, refugee*, undocumented, illegal alien*, criminal alien*, illegals, sanctuary cit*, visa, visas,
  daca, dreamers, dream act, green card*, path to citizenship, pathway to citizenship, guest worker*,
  e-verify, build a wall, build the wall]
crime: [crime, crimes, criminals, criminal justice, police, policing, law enforcement, law and order,
  prison, prisons, incarcerat*, sentencing, inmates, homicide*, murders, gangs, drug dealers,
  drug trafficking, human trafficking, fentanyl, marijuana, death penalty, domestic violence,
  sexual assault, sheriff*]
guns: [gun, guns, firearm*, second amendment, 2nd amendment, bear arms, nra, national rifle association,
  assault weapon*, handgun*, background checks, mass shooting*, school shooting*, concealed carry,
  gun violence, gun control, gun safety, gun owners]
race: [racial, racially, racism, racist*, african american*, black americans, black people,
  black communit*, black lives, black women, black men, black voters, black families, blacks, hispanic,
  hispanics, latino, latinos, people of color, communities of color, minorities, minority communit*,
  civil rights, segregation, slavery, jim crow, white supremac*, affirmative action, naacp, bigot*,
  race theory, inner cit*, dei]
abortion: [abortion*, unborn, preborn, pro-life, pro-choice, anti-choice, roe, dobbs, planned parenthood,
  reproductive, right to choose, right to life, sanctity of life, contracepti*, birth control,
  family planning, hyde amendment, stem cell*, embryo*, fetal, fetus*]
faith-and-gender: [religious libert*, religious freedom, freedom of religion, religion, church,
  churches, christian, christians, christianity, faith-based, people of faith, bible, biblical,
  marriage, same-sex, gay, gays, lesbian*, lgbt*, homosexual*, transgender, gender, sexual orientation,
  title ix, family values, women's rights, feminis*]
energy: [energy, oil, gasoline, gas prices, natural gas, coal, drilling, fracking, pipeline,
  pipelines, keystone, refiner*, opec, nuclear power, nuclear plant*, solar, wind power, renewable*,
  ethanol, biofuel*, fossil fuel*, electricity, electric vehicle*, power plant*, fuel efficien*]
environment: [climate change, climate crisis, climate action, global warming, greenhouse gas*, emissions,
  carbon, cap and trade, green new deal, paris agreement, paris climate, environmental*,
  the environment, our environment, epa, pollut*, clean air, clean water, drinking water, toxic,
  conservation, wildlife, endangered species, public lands, national park*, wilderness, wildfire*,
  forests, wetlands]
infrastructure: [infrastructure, roads, highway*, bridges, transportation, transit, railroad*, rail,
  amtrak, airport*, aviation, broadband, high-speed internet, waterways, levee*, corps of engineers]
farming: [farm, farms, farmer*, farming, farm bill, ranchers, agricultur*, crop, crops, livestock, dairy,
  usda, soybean*, rural america, rural communities]
defense: [military, armed forces, troops, soldiers, army, navy, marines, air force, pentagon,
  national guard, national defense, national security, defense budget, defense spending,
  department of defense, missile defense, servicemember*, service members, veteran, veterans, the va,
  in uniform, ndaa]
war-and-terror: [iraq*, baghdad, saddam, afghan*, taliban, al qaeda, al qaida, bin laden, isis, isil,
  islamic state, terror, terrorism, terrorist*, counterterrorism, jihad*, radical islam*, insurgen*,
  guantanamo, syria*, libya*, benghazi, 9/11, september 11*, patriot act, this war]
foreign-affairs: [foreign policy, foreign aid, diplomacy, diplomatic, diplomats, our allies, nato,
  united nations, sanctions, treaty, iran, iranian*, israel*, palestin*, gaza, hamas, hezbollah,
  middle east, russia*, putin, ukrain*, china, chinese, beijing, taiwan, north korea*, cuba, cuban,
  venezuela*, pakistan*, darfur, nuclear weapon*, human rights]
government: [supreme court, judges, judicial, judiciary, justices, constitution, unconstitutional,
  first amendment, free speech, voting rights, right to vote, voter id, voter fraud, voter suppression,
  election integrity, election security, gerrymander*, campaign finance, citizens united, lobbyist*,
  special interests, corruption, corrupt, ethics, impeach*, filibuster, term limits, executive power,
  abuse of power, separation of powers, subpoena*, justice department, fbi]
