# The pre-registered hypotheses of Sim, Acree, Gross and Smith (2013), Table 3, restated.
# They expect a run on the us-2013 tree, grouped by speaker and epoch, with epochs named like
# "2008 primary" and "2012 general". "Rarely" is 5% or less, as in the paper. The paper's model
# spends no time in the background, so every share here is of the remaining time.

republicans: &republicans
  [Rudy Giuliani, Mike Huckabee, John McCain, Fred Thompson, Michele Bachmann, Herman Cain,
   Newt Gingrich, Jon Huntsman, Rick Perry, Rick Santorum, Ron Paul, Mitt Romney]
democrats: &democrats
  [Joe Biden, Hillary Clinton, John Edwards, Bill Richardson, Barack Obama]

hypotheses:
  - id: S1
    strength: strong
    claim: In the primaries, Republicans use more of the right's language than the left's.
    statements:
      - {time: remaining, each: true, groups: {speaker: *republicans, epoch: "* primary"}, share: right, above: {share: left}}

  - id: S2
    strength: strong
    claim: In the primaries, Democrats use more of the left's language than the right's.
    statements:
      - {time: remaining, each: true, groups: {speaker: *democrats, epoch: "* primary"}, share: left, above: {share: right}}

  - id: S3
    strength: strong
    claim: In a general election, each nominee uses more of their own side's language than the other does.
    statements:
      - {time: remaining, groups: {speaker: Barack Obama, epoch: 2008 general}, share: left, above: {groups: {speaker: John McCain}}}
      - {time: remaining, groups: {speaker: Barack Obama, epoch: 2008 general}, share: right, below: {groups: {speaker: John McCain}}}
      - {time: remaining, groups: {speaker: Barack Obama, epoch: 2012 general}, share: left, above: {groups: {speaker: Mitt Romney}}}
      - {time: remaining, groups: {speaker: Barack Obama, epoch: 2012 general}, share: right, below: {groups: {speaker: Mitt Romney}}}

  - id: P1
    strength: strong
    claim: Republicans rarely use far-left or progressive language.
    statements:
      - {time: remaining, each: true, groups: {speaker: *republicans}, share: far-left, below: 0.05}
      - {time: remaining, each: true, groups: {speaker: *republicans}, share: progressive, below: 0.05}

  - id: P2
    strength: strong
    claim: In both stages of 2012, Romney is further right than Obama, who had no primary.
    statements:
      - time: remaining
        each: true
        groups: {speaker: Mitt Romney, epoch: "2012 *"}
        share: right
        above: {groups: {speaker: Barack Obama, epoch: 2012 general}}

  - id: P3
    claim: After the 2012 primary, Romney moves from the harder right towards the centre and the left.
    statements:
      - time: remaining
        groups: {speaker: Mitt Romney, epoch: 2012 primary}
        share: libertarian + populist + religious-right + far-right
        above: {groups: {epoch: 2012 general}}
      - time: remaining
        groups: {speaker: Mitt Romney, epoch: 2012 general}
        share: center + center-right + left
        above: {groups: {epoch: 2012 primary}}

  - id: P4
    claim: In 2008, Obama is more progressive in the primary than afterwards.
    statements:
      - {time: remaining, groups: {speaker: Barack Obama, epoch: 2008 primary}, share: progressive, above: {groups: {epoch: 2008 general}}}

  - id: P5
    claim: After the 2008 primary, Obama moves towards the centre and the right.
    statements:
      - time: remaining
        groups: {speaker: Barack Obama, epoch: 2008 general}
        share: center + center-left + right
        above: {groups: {epoch: 2008 primary}}

  - id: P6
    claim: In the 2012 general election, Obama is more left than right, and more left than Romney.
    statements:
      - {time: remaining, groups: {speaker: Barack Obama, epoch: 2012 general}, share: left, above: {share: right}}
      - {time: remaining, groups: {speaker: Barack Obama, epoch: 2012 general}, share: left, above: {groups: {speaker: Mitt Romney}}}

  - id: P7
    claim: In 2008, McCain uses more of the harder right's language in the primary than afterwards.
    statements:
      - time: remaining
        groups: {speaker: John McCain, epoch: 2008 primary}
        share: far-right + populist + libertarian
        above: {groups: {epoch: 2008 general}}

  - id: P8
    claim: After the 2008 primary, McCain moves towards the centre and the left.
    statements:
      - time: remaining
        groups: {speaker: John McCain, epoch: 2008 general}
        share: center + center-right + left
        above: {groups: {epoch: 2008 primary}}

  - id: P9
    claim: In both stages of 2008, McCain is further right than Obama.
    statements:
      - {time: remaining, each: true, groups: {speaker: John McCain, epoch: "2008 *"}, share: right, above: {groups: {speaker: Barack Obama}}}

  - id: P10
    claim: Democrats rarely use far-right language.
    statements:
      - {time: remaining, each: true, groups: {speaker: *democrats}, share: far-right, below: 0.05}
