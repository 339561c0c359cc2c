title: A peer predicts a buffered combo
rules: [sync.predict]
assets: lab
ticks: 90
actors:
  - { id: hero, race: 0, main: true, mode: ONEHAND_SWORD }
sync:
  peers:
    - { id: alice, latency: 150 }
  actors:
    hero: { control: alice }
  steps:
    - { tick: 0, do: publish, peer: alice }
    - { tick: 30, node: alice, do: input, step: { actor: hero, do: combo_input } }
    - { tick: 44, node: alice, do: input, step: { actor: hero, do: combo_input } }
expect:
  - { node: alice, actor: hero, record: { type: play, motion: ONEHAND_SWORD/COMBO_ATTACK_2 } }
  - { node: alice, tick: 30, until: 89, matches: authority }
