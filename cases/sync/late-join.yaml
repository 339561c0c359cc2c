title: A late joiner sees a swing in mid-motion, without its sound, hit or effect
rules: [sync.late-join]
assets: lab
ticks: 50
actors:
  - { id: hero, race: 0, main: true, mode: ONEHAND_SWORD }
  - { id: hound, race: 101, at: [0, -150, 0], facing: 180 }
steps:
  - { tick: 0, actor: hero, do: combo, motion: COMBO_ATTACK_1 }
sync:
  peers:
    - { id: alice, latency: 50 }
  steps:
    - { tick: 13, do: publish, peer: alice }
expect:
  - { actor: hero, record: { type: hit } }
  - { node: alice, tick: 28, actor: hero, state: { motion: ONEHAND_SWORD/COMBO_ATTACK_1, start: 0 } }
  - { node: alice, tick: 28, actor: hound, state: { motion: GENERAL/DAMAGE } }
  - { node: alice, tick: 28, until: 49, matches: authority }
  - { node: alice, actor: hero, record: { type: sound }, count: 0 }
  - { node: alice, actor: hero, record: { type: hit }, count: 0 }
  - { node: alice, actor: hero, record: { type: effect }, count: 0 }
