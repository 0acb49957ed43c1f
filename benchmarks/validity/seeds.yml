# Model-written seeds for the tests. They were written before the tests were run, and not changed.
populism:
  populism: [elite*, establishment, rigged, corrupt*, special interest*, lobbyist*, insiders, donors,
    billionaire*, wall street, ruling class, political class, career politicians, the powerful, globalis*,
    oligarch*, the swamp, forgotten men, ordinary people, ordinary americans, betray*, greed*]
britain:
  left: [public ownership, nationalis*, trade union*, full employment, social justice, inequalit*,
    redistribut*, poverty, working people, minimum wage, public investment, public services, welfare state,
    socialis*, low pay, low paid, equality, workers]
  right: [free enterprise, private enterprise, privatis*, lower taxes, low tax*, tax cuts, cut tax*,
    free market*, deregulat*, red tape, competition, taxpayer*, home ownership, law and order, incentives,
    personal responsibility, sound money, bureaucra*]
