title: A hit that the authority has in a later tick is still the same hit
rules: [sync.hit-once]
assets: lab
ticks: 110
actors:
  - { id: hero, race: 0, main: true, mode: ONEHAND_SWORD }
  - { id: hound, race: 101, at: [0, -150, 0], facing: 180 }
sync:
  peers:
    - { id: alice, latency: 150, outages: [[30, 33]] }
  actors:
    hero: { control: alice }
  steps:
    - { tick: 0, do: publish, peer: alice }
    - { tick: 30, node: alice, do: input, step: { actor: hero, do: combo, motion: COMBO_ATTACK_1 } }
expect:
  - { tick: 42, until: 60, actor: hero, record: { type: hit } }
  - { tick: 41, node: alice, actor: hero, record: { type: hit } }
  - { node: alice, actor: hero, record: { type: hit, victim: hound } }
  - { node: alice, actor: hero, record: { type: predicted, victim: hound, id: 1 } }
  - { node: alice, actor: hero, record: { type: confirmed, victim: hound, id: 1 } }
  - { node: alice, actor: hero, record: { type: undone }, count: 0 }
  - { node: alice, actor: hound, record: { type: play, motion: GENERAL/DAMAGE } }
  - { node: alice, actor: hero, record: { type: sound } }
  - { node: alice, actor: hero, record: { type: effect } }
  - { node: alice, tick: 90, until: 109, matches: authority }
