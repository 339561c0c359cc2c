title: When control passes to another peer, only that one is obeyed
rules: [sync.recheck]
assets: lab
ticks: 80
actors:
  - { id: hero, race: 0, main: true, mode: ONEHAND_SWORD }
sync:
  peers:
    - { id: alice, latency: 20, lead: 12 }
    - { id: bob, latency: 50 }
  actors:
    hero: { control: alice }
  steps:
    - { tick: 0, do: publish, peer: alice }
    - { tick: 0, do: publish, peer: bob }
    - { tick: 30, node: alice, do: input, step: { actor: hero, do: combo, motion: COMBO_ATTACK_1 } }
    - { tick: 26, do: set_control, actor: hero, peer: bob }
    - { tick: 45, node: bob, do: input, step: { actor: hero, do: move } }
expect:
  - { actor: hero, record: { type: refused, peer: alice } }
  - { actor: hero, motion: ONEHAND_SWORD/COMBO_ATTACK_1, count: 0 }
  - { actor: hero, motion: ONEHAND_SWORD/RUN, entry: 45 }
  - { node: alice, tick: 75, until: 79, matches: authority }
  - { node: bob, tick: 75, until: 79, matches: authority }
