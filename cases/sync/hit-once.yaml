title: A predicted hit is not shown again when it is confirmed
rules: [sync.hit-once]
assets: lab
ticks: 90
actors:
  - { id: hero, race: 0, main: true, mode: ONEHAND_SWORD }
  - { id: hound, race: 101, at: [0, -150, 0], facing: 180 }
sync:
  peers:
    - { id: alice, latency: 150 }
  actors:
    hero: { control: alice }
  steps:
    - { tick: 0, do: publish, peer: alice }
    - { tick: 30, node: alice, do: input, step: { actor: hero, do: combo, motion: COMBO_ATTACK_1 } }
expect:
  - { node: alice, actor: hero, record: { type: hit, victim: hound } }
  - { node: alice, actor: hero, record: { type: predicted, victim: hound, id: 1 } }
  - { node: alice, actor: hero, record: { type: confirmed, victim: hound, id: 1 } }
  - { node: alice, actor: hero, record: { type: undone }, count: 0 }
  - { node: alice, actor: hound, record: { type: play, motion: GENERAL/DAMAGE } }
  - { node: alice, actor: hero, record: { type: sound } }
  - { node: alice, actor: hero, record: { type: effect } }
  - { node: alice, actor: hound, motion: GENERAL/DAMAGE, entry: 41 }
  - { node: alice, tick: 50, until: 89, actor: hound, state: { hit_stop: 0 } }
  - { node: alice, tick: 30, until: 89, matches: authority }
