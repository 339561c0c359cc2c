title: A predicted hit on a victim that had moved away is undone
rules: [sync.hit-denied]
assets: lab
ticks: 100
actors:
  - { id: hero, race: 0, main: true, mode: ONEHAND_SWORD }
  - { id: hound, race: 101, at: [0, -150, 0], facing: 180 }
steps:
  - { tick: 29, actor: hound, do: place, at: [0, -900, 0] }
sync:
  peers:
    - { id: alice, latency: 150 }
  actors:
    hero: { control: alice }
  steps:
    - { tick: 0, do: publish, peer: alice }
    - { tick: 30, node: alice, do: input, step: { actor: hero, do: combo, motion: COMBO_ATTACK_1 } }
expect:
  - { actor: hero, record: { type: hit }, count: 0 }
  - { node: alice, actor: hero, record: { type: predicted, victim: hound, id: 1 } }
  - { node: alice, actor: hero, record: { type: undone, victim: hound, id: 1 } }
  - { node: alice, actor: hero, record: { type: confirmed }, count: 0 }
  - { node: alice, tick: 43, actor: hound, state: { motion: GENERAL/DAMAGE } }
  - { node: alice, tick: 56, actor: hound, state: { motion: GENERAL/WAIT, hit_stop: 0 } }
  - { node: alice, tick: 60, until: 99, matches: authority }
