title: An input that arrives before its sender has control is refused
rules: [sync.sender]
assets: lab
ticks: 60
actors:
  - { id: hero, race: 0, main: true, mode: ONEHAND_SWORD }
sync:
  peers:
    - { id: alice, latency: 20, lead: 12 }
  steps:
    - { tick: 0, do: publish, peer: alice }
    # It arrives in tick 20.
    - { tick: 30, node: alice, do: input, step: { actor: hero, do: combo, motion: COMBO_ATTACK_1 } }
    - { tick: 26, do: set_control, actor: hero, peer: alice }
expect:
  - { until: 25, actor: hero, record: { type: refused, peer: alice } }
  - { actor: hero, motion: ONEHAND_SWORD/COMBO_ATTACK_1, count: 0 }
