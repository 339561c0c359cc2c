// Connects a port to m2parity. Point it at your own actors in place of ExampleActor.cs.
#nullable enable

using System;
using System.Collections.Generic;
using System.Linq;
using Example;
using M2Parity;

public sealed class PortAdapter : Adapter
{
    // Only what is declared here is judged. Add to it as the port grows.
    public static readonly Json Greeting = new()
    {
        ["name"] = "C# example",
        ["steps"] = Json.Array(
            "set_loop", "intercept_once", "intercept_loop", "push_once", "push_loop", "set_mode",
            "move", "stop"),
        ["records"] = Json.Array("pick", "play", "hold", "result"),
        ["state"] = Json.Array(
            "time", "mode", "motion", "variant", "play", "start", "end", "speed", "queue"),
        ["features"] = Json.Array("simulation"),
        ["aids"] = Json.Array("races"),
    };

    // Raise it when a snapshot's shape changes.
    private const string StateVersion = "1";

    private readonly Stage _stage;
    private readonly Json _control;
    // Both are in spawn order.
    private List<string> _ids = new();
    private List<Actor> _actors = new();

    public PortAdapter(Json request, Record record)
    {
        _control = request.Find("control") ?? new Json();
        _stage = new Stage(
            request, (actor, type, fields) => record(_ids[_actors.IndexOf(actor)], type, fields));
    }

    public static void Main() =>
        Session.Serve(Greeting, (request, record) => new PortAdapter(request, record));

    public override void Spawn(Json spec)
    {
        var (race, kind) = (spec["race"].Whole, spec["kind"].Text);
        var actor = new Actor(_stage, race, kind == "poly" || (kind == "pc" && race >= 8));
        _ids.Add(spec["id"].Text);
        _actors.Add(actor);
        actor.Time = spec["age"].Real;
        actor.Mode = spec["mode"].Text;
        actor.Intercept("WAIT", once: false, 0.1f);
    }

    public override bool? Apply(Json step)
    {
        Actor actor = _actors[_ids.IndexOf(step["actor"].Text)];
        string motion = step.Find("motion")?.Text ?? "";
        float blend = step.Find("blend")?.Real ?? 0, speed = step.Find("speed")?.Real ?? 1;
        switch (step["do"].Text)
        {
            case "intercept_once": return actor.Intercept(motion, once: true, blend, speed);
            case "intercept_loop": return actor.Intercept(motion, once: false, blend);
            case "push_once": return actor.Push(motion, once: true, blend, speed);
            case "push_loop": return actor.Push(motion, once: false, blend, speed);
            case "set_loop": actor.SetLoop(motion, blend, speed); break;
            case "set_mode": actor.Mode = step["mode"].Text; break;
            case "move": actor.SetLoop("RUN", 0.15f); break;
            case "stop": actor.Stop(blend); break;
        }
        return null;
    }

    public override void Tick(float seconds)
    {
        foreach (Actor actor in _actors) actor.UpdateMotion();
        foreach (Actor actor in _actors) actor.Time += seconds;
    }

    public override Json States()
    {
        var all = new Json();
        for (int index = 0; index < _actors.Count; index++)
            all[_ids[index]] = StateOf(_actors[index]);
        return all;
    }

    private static Json StateOf(Actor actor) => new()
    {
        ["time"] = actor.Time,
        ["mode"] = actor.Mode,
        ["motion"] = actor.Current.Key,
        ["variant"] = actor.Variant,
        ["play"] = actor.Play,
        ["start"] = actor.Current.Start,
        ["end"] = actor.End,
        ["speed"] = actor.Current.Speed,
        ["queue"] = Json.Array(actor.Queue.Select(entry => new Json
        {
            ["motion"] = entry.Key,
            ["play"] = entry.Once ? "once" : "loop",
            ["start"] = entry.Start,
        })),
    };

    // From here on is the feature `simulation`, for `m2parity check --rollback 8`.
    public override Json CaptureState() => new()
    {
        ["version"] = StateVersion,
        ["rolls"] = Snapshot.Save(_stage.RollState),
        ["ids"] = Snapshot.Save(_ids),
        ["actors"] = Snapshot.Save(_actors),
    };

    public override void ValidateState(Json state)
    {
        if (state["version"].Text != StateVersion)
            throw new ArgumentException("the snapshot is of another version");
    }

    public override void RestoreState(Json state)
    {
        _stage.RollState = Snapshot.Load<long>(state["rolls"]);
        _ids = Snapshot.Load<List<string>>(state["ids"]);
        _actors = Snapshot.Load<List<Actor>>(state["actors"]);
        foreach (Actor actor in _actors) actor.Stage = _stage;
    }

    // Peer 0 is the authority.
    public override void ValidateInput(int sender, Json input)
    {
        string id = input["actor"].Text;
        if (!_ids.Contains(id)) throw new ArgumentException("there is no such actor");
        if (sender != 0 && sender != _control.Find(id)?.Whole)
            throw new ArgumentException("the sender does not control that actor");
    }
}
