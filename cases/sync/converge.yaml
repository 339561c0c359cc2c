title: Three peers on bad links fight, and end up as the authority does
rules: [sync.converge]
assets: lab
seed: 3
ticks: 140
actors:
  - { id: hero, race: 0, main: true, mode: ONEHAND_SWORD }
  - { id: rival, race: 0, team: 1, mode: ONEHAND_SWORD, at: [0, -150, 0], facing: 180 }
sync:
  peers:
    - { id: alice, latency: 150, jitter: 30, loss: 0.1 }
    - { id: bob, latency: 150, jitter: 30, loss: 0.1 }
    - { id: carol, latency: 150, jitter: 30, loss: 0.1 }
  actors:
    hero: { control: alice }
    rival: { control: bob }
  steps:
    - { tick: 0, do: publish, peer: alice }
    - { tick: 0, do: publish, peer: bob }
    - { tick: 0, do: publish, peer: carol }
    - { tick: 35, node: alice, do: input, step: { actor: hero, do: combo_input } }
    - { tick: 38, node: bob, do: input, step: { actor: rival, do: combo_input, facing: 180 } }
    - { tick: 50, node: alice, do: input, step: { actor: hero, do: combo_input } }
    - { tick: 60, node: bob, do: input, step: { actor: rival, do: knock_back, to: [0, -500] } }
expect:
  - { record: { type: refused }, count: 0 }
  - { node: alice, tick: 120, until: 139, matches: authority }
  - { node: bob, tick: 120, until: 139, matches: authority }
  - { node: carol, tick: 120, until: 139, matches: authority }
