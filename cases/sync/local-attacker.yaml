title: What a local actor does to others is sent without it
rules: [sync.local]
assets: lab
ticks: 70
actors:
  - { id: hero, race: 0, main: true, mode: ONEHAND_SWORD }
  - { id: hound, race: 101, at: [0, -150, 0], facing: 180 }
steps:
  - { tick: 20, actor: hero, do: combo, motion: COMBO_ATTACK_1 }
sync:
  peers:
    - { id: alice, latency: 50 }
  actors:
    hero: { local: true }
  steps:
    - { tick: 0, do: publish, peer: alice }
expect:
  - { node: alice, tick: 15, until: 69, actors: [hound] }
  - { node: alice, tick: 48, actor: hound, state: { motion: GENERAL/DAMAGE } }
  - { node: alice, tick: 45, until: 50, actor: hound, matches: authority }
