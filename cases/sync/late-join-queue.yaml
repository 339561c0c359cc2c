title: A late joiner gets the queue, the slide and the generator
rules: [sync.late-join]
assets: lab
ticks: 160
actors:
  - { id: hero, race: 0, main: true }
  - { id: hound, race: 101, at: [0, -150, 0], facing: 180 }
steps:
  - { tick: 2, actor: hound, do: knock_back, to: [0, -600] }
sync:
  peers:
    - { id: alice, latency: 50 }
  steps:
    - { tick: 10, do: publish, peer: alice }
expect:
  - { node: alice, tick: 25, actor: hound, state: { motion: GENERAL/DAMAGE_FLYING } }
  - { node: alice, actor: hound, record: { type: play, motion: GENERAL/DAMAGE_FLYING }, count: 0 }
  - { node: alice, actor: hound, record: { type: play, motion: GENERAL/STAND_UP } }
  - { node: alice, tick: 25, until: 159, matches: authority }
