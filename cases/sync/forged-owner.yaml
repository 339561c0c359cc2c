title: An input that names the actor's controller as its owner is refused
rules: [sync.sender]
assets: lab
ticks: 50
actors:
  - { id: hero, race: 0, main: true, mode: ONEHAND_SWORD }
sync:
  peers:
    - { id: alice, latency: 50 }
    - { id: bob, latency: 50 }
  actors:
    hero: { control: alice }
  steps:
    - { tick: 0, do: publish, peer: alice }
    - { tick: 0, do: publish, peer: bob }
    - { tick: 20, node: bob, do: input, step: { actor: hero, do: combo, motion: COMBO_ATTACK_1 }, owner: alice }
expect:
  - { actor: hero, record: { type: refused, peer: bob } }
  - { actor: hero, motion: ONEHAND_SWORD/COMBO_ATTACK_1, count: 0 }
  - { node: bob, tick: 45, until: 49, matches: authority }
