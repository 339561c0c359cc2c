title: A late joiner gets a rider and its horse in mid-stride
rules: [sync.late-join]
assets: lab
ticks: 60
actors:
  - { id: hero, race: 0, main: true, horse: 20101 }
steps:
  - { tick: 3, actor: hero, do: move }
sync:
  peers:
    - { id: alice, latency: 50 }
  steps:
    - { tick: 20, do: publish, peer: alice }
expect:
  - { node: alice, tick: 40, actor: hero.horse, state: { motion: GENERAL/RUN } }
  - { node: alice, actor: hero, record: { type: play }, count: 0 }
  - { node: alice, tick: 40, until: 59, matches: authority }
