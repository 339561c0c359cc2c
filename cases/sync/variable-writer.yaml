title: A peer cannot write a variable, even on its own actor
rules: [sync.writer]
assets: lab
ticks: 50
actors:
  - { id: hero, race: 0, main: true }
sync:
  peers:
    - { id: alice, latency: 50 }
  actors:
    hero: { control: alice }
  steps:
    - { tick: 0, do: publish, peer: alice }
    - { tick: 0, do: set_var, actor: hero, name: hp, value: { int: 10 } }
    - { tick: 20, node: alice, do: set_var, actor: hero, name: hp, value: { int: 999 } }
expect:
  - { tick: 20, node: alice, record: { type: answer, do: set_var, ok: false } }
  - { node: alice, tick: 15, until: 49, actor: hero, vars: { hp: { int: 10 } } }
  - { tick: 0, until: 49, actor: hero, vars: { hp: { int: 10 } } }
