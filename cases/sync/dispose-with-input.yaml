title: An input on its way to a disposed world is refused
rules: [sync.dispose]
assets: lab
ticks: 60
actors:
  - { id: hero, race: 0, main: true, mode: ONEHAND_SWORD }
sync:
  peers:
    - { id: alice, latency: 20, lead: 12 }
  actors:
    hero: { control: alice }
  steps:
    - { tick: 0, do: publish, peer: alice }
    - { tick: 30, node: alice, do: input, step: { actor: hero, do: combo, motion: COMBO_ATTACK_1 } }
    - { tick: 26, do: dispose }
expect:
  - { tick: 30, actor: hero, record: { type: refused, peer: alice } }
  - { tick: 26, until: 59, worlds: [], actors: [] }
  - { node: alice, tick: 50, until: 59, worlds: [], actors: [] }
