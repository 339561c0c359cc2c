title: The controller's input counts whatever owner it names
rules: [sync.sender]
assets: lab
ticks: 40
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
    - { tick: 20, node: alice, do: input, step: { actor: hero, do: combo, motion: COMBO_ATTACK_1 }, owner: bob }
expect:
  - { record: { type: refused }, count: 0 }
  - { actor: hero, motion: ONEHAND_SWORD/COMBO_ATTACK_1, entry: 20 }
