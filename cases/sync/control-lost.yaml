title: An input is refused if control is lost between its arrival and its tick
rules: [sync.recheck]
assets: lab
ticks: 70
actors:
  - { id: hero, race: 0, main: true, mode: ONEHAND_SWORD }
sync:
  peers:
    - { id: alice, latency: 20, lead: 12 }
  actors:
    hero: { control: alice }
  steps:
    - { tick: 0, do: publish, peer: alice }
    # It arrives in tick 20.
    - { tick: 30, node: alice, do: input, step: { actor: hero, do: combo, motion: COMBO_ATTACK_1 } }
    - { tick: 26, do: set_control, actor: hero, peer: null }
expect:
  - { tick: 30, actor: hero, record: { type: refused, peer: alice } }
  - { actor: hero, motion: ONEHAND_SWORD/COMBO_ATTACK_1, count: 0 }
  - { node: alice, tick: 60, until: 69, matches: authority }
