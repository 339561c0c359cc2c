// Connects a port to m2parity at the game level: packets go in, and positions and motions come out.
// Point it at your own network code and characters in place of ExampleClient.cs.
#nullable enable

using System;
using System.Collections.Generic;
using Example;
using M2Parity;

public sealed class PortAdapter : Adapter
{
    // Only what is declared here is judged. Add to it as the port grows.
    public static readonly Json Greeting = new()
    {
        ["name"] = "C# game example",
        ["steps"] = Json.Array("gc_add", "gc_remove", "gc_move", "gc_walk_mode"),
        ["records"] = Json.Array("pick", "play", "despawn"),
        ["state"] = Json.Array(
            "time", "mode", "motion", "variant", "play", "alpha", "at", "facing"),
        ["features"] = Json.Array("simulation"),
        ["aids"] = Json.Array("wire", "races", "motions"),
    };

    // Raise it when a snapshot's shape changes.
    private const string StateVersion = "1";

    // A port knows a character by its VID, and a trace by its id.
    private readonly Dictionary<uint, string> _ids = new();
    private readonly Stage _stage;
    private readonly int _controller;
    private Client _client;

    // For a packet that your port sends: record(id, "send", new Json { ["bytes"] = Json.Hex(b) }).
    public PortAdapter(Json request, Record record)
    {
        uint mainVid = 0;
        foreach (Json character in request["characters"].Items)
        {
            var (vid, id) = ((uint)character["vid"].Whole, character["id"].Text);
            _ids[vid] = id;
            if (!character["main"].Flag) continue;
            mainVid = vid;
            _controller = request.Find("control")?.Find(id)?.Whole ?? 0;
        }
        _stage = new Stage(
            request, (actor, type, fields) => record(_ids[((Character)actor).Vid], type, fields));
        _client = new Client(_stage, mainVid);
    }

    public static void Main() =>
        Session.Serve(Greeting, (request, record) => new PortAdapter(request, record));

    // Wherever your port reads a clock, it must get this one.
    public override void SetClock(uint serverTime) => _client.ServerTime = serverTime;

    // A step without `bytes` is the player's input, which the example does not take.
    public override bool? Apply(Json step)
    {
        _client.Receive(step["bytes"].Bytes);
        return null;
    }

    public override void Tick(float seconds) => _client.Tick(seconds);

    public override Json States()
    {
        var all = new Json();
        foreach (Character character in _client.Characters)
        {
            all[_ids[character.Vid]] = new Json
            {
                ["time"] = character.Time,
                ["mode"] = character.Mode,
                ["motion"] = character.Current.Key,
                ["variant"] = character.Variant,
                ["play"] = character.Play,
                ["alpha"] = character.Alpha,
                ["at"] = Json.Array(character.At.X, character.At.Y, character.At.Z),
                ["facing"] = character.Facing.Angle,
            };
        }
        return all;
    }

    // From here on is the feature `simulation`, for `m2parity check --rollback 8`.
    public override Json CaptureState() => new()
    {
        ["version"] = StateVersion,
        ["rolls"] = Snapshot.Save(_stage.RollState),
        ["client"] = Snapshot.Save(_client),
    };

    public override void ValidateState(Json state)
    {
        if (state["version"].Text != StateVersion)
            throw new ArgumentException("the snapshot is of another version");
    }

    public override void RestoreState(Json state)
    {
        _stage.RollState = Snapshot.Load<long>(state["rolls"]);
        _client = Snapshot.Load<Client>(state["client"]);
        _client.Stage = _stage;
        foreach (Character character in _client.Characters) character.Stage = _stage;
    }

    // Only peer 0, the authority, sends packets.
    public override void ValidateInput(int sender, Json input)
    {
        if (sender != 0 && (sender != _controller || input.Find("bytes") != null))
            throw new ArgumentException("the sender may not send that");
    }
}
