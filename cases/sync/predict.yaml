title: A peer plays its own input at once, as the authority will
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
    - { tick: 30, node: alice, do: input, step: { actor: hero, do: combo, motion: COMBO_ATTACK_1 } }
expect:
  - { node: alice, actor: hero, motion: ONEHAND_SWORD/COMBO_ATTACK_1, entry: 30 }
  - { node: alice, tick: 47, actor: hero, normalised_time: 0.5, within: 0.05 }
  - { node: alice, tick: 30, until: 89, matches: authority }
  - { rule: sync.correct, node: alice, record: { type: correction }, count: 0 }
