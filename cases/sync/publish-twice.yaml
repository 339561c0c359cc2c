title: Publishing is true the first time and false on a repeat
rules: [sync.publish]
assets: lab
ticks: 30
actors:
  - { id: hero, race: 0, main: true }
sync:
  peers:
    - { id: alice, latency: 50 }
    - { id: bob, latency: 50 }
  steps:
    - { tick: 0, do: publish, peer: alice }
    - { tick: 1, do: publish, peer: alice }
    - { tick: 2, do: publish, peer: bob }
expect:
  - { tick: 0, record: { type: answer, do: publish, ok: true } }
  - { tick: 1, record: { type: answer, do: publish, ok: false } }
  - { tick: 2, record: { type: answer, do: publish, ok: true } }
  - { node: alice, tick: 20, until: 29, worlds: [main], actors: [hero] }
