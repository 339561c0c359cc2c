title: A peer's own rate changes where it draws, and nothing else
rules: [sync.smooth]
assets: lab
deltas: [20]
ticks: 60
actors:
  - { id: hero, race: 0, main: true, mode: ONEHAND_SWORD, at: [400, 0, 0] }
  - { id: hound, race: 101, at: [0, -150, 0], facing: 180 }
sync:
  peers:
    - { id: alice, latency: 50, smoothing: { rate: 1 } }
  actors:
    hero: { control: alice }
  steps:
    - { tick: 0, do: publish, peer: alice }
    - { tick: 20, node: alice, do: input, step: { actor: hero, do: place, at: [0, 0, 0] } }
    - { tick: 21, node: alice, do: input, step: { actor: hero, do: combo, motion: COMBO_ATTACK_1 } }
expect:
  - { node: alice, tick: 12, actor: hero, shown: [400, 0, 0] }
  - { node: alice, tick: 20, actor: hero, shown: [394.49, 0, 0] }
  - { node: alice, tick: 44, actor: hero, shown: [282.84, 0, 0] }
  - { node: alice, actor: hero, record: { type: hit, victim: hound } }
  - { node: alice, tick: 20, until: 59, matches: authority }
