// Speaks m2parity's protocol: derive from M2Parity.Adapter and call M2Parity.Session.Serve.
// You need not edit this file. It is C# 9 on .NET Standard 2.1, and needs no package.
#nullable enable

using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text;

namespace M2Parity
{
    /// <summary>
    /// Reports something that happened: the actor's id, the record's type and its fields.
    /// </summary>
    public delegate void Record(string actor, string type, Json fields);

    /// <summary>Your port, for one case. Each case gets a new one.</summary>
    public abstract class Adapter
    {
        /// <summary>In an actor case, an actor enters.</summary>
        public virtual void Spawn(Json spec) => throw Unwritten(nameof(Spawn));

        /// <summary>In a game case, a tick begins at this time of the server's, in ms.</summary>
        public virtual void SetClock(uint serverTime) => throw Unwritten(nameof(SetClock));

        /// <summary>Gives the step's result, or null if it has none.</summary>
        public abstract bool? Apply(Json step);

        /// <summary>The rest of a tick, after its spawns and steps.</summary>
        public abstract void Tick(float seconds);

        /// <summary>Each actor's declared state fields, by its id.</summary>
        public abstract Json States();

        // The feature `simulation`, whose `simulate_tick` is the methods above.
        // To refuse something, throw.
        // A snapshot gets a checksum on its way out, and is validated before it is restored.
        public virtual Json CaptureState() => throw Unwritten(nameof(CaptureState));
        public virtual void ValidateState(Json state) => throw Unwritten(nameof(ValidateState));
        public virtual void RestoreState(Json state) => throw Unwritten(nameof(RestoreState));
        public virtual void ValidateInput(int sender, Json input) =>
            throw Unwritten(nameof(ValidateInput));
        public virtual bool StatesEqual(Json a, Json b, double tolerance) => a.IsNear(b, tolerance);

        private static Exception Unwritten(string hook) =>
            new NotSupportedException("the adapter lacks " + hook);
    }

    /// <summary>
    /// A JSON value; <c>new Json { ["key"] = 1 }</c> is an object. Asking for a key that it lacks,
    /// or for the wrong type, throws, and the case gets that as its error.
    /// </summary>
    public sealed class Json
    {
        public static readonly Json Null = new(null);
        private static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

        // Null, a bool, a double, a string, a List<Json> or a Dictionary<string, Json>.
        private readonly object? _value;

        public Json() => _value = new Dictionary<string, Json>();
        private Json(object? value) => _value = value;

        public static implicit operator Json(bool flag) => new(flag);
        public static implicit operator Json(double number) => new(number);
        public static implicit operator Json(string? text) => new(text);
        public static Json Array(IEnumerable<Json> items) => new(items.ToList());
        public static Json Array(params Json[] items) => new(items.ToList());

        /// <summary>A packet's bytes, as the protocol spells them.</summary>
        public static Json Hex(byte[] bytes) => BitConverter.ToString(bytes).Replace("-", "");

        public bool IsNull => _value == null;
        public bool Flag => As<bool>();
        public double Number => As<double>();
        public float Real => (float)Number;
        public int Whole => (int)Number;
        public string Text => As<string>();
        public IReadOnlyList<Json> Items => As<List<Json>>();
        public Dictionary<string, Json> Fields => As<Dictionary<string, Json>>();

        /// <summary>The bytes that it spells in hex.</summary>
        public byte[] Bytes => Enumerable.Range(0, Text.Length / 2)
            .Select(index => Convert.ToByte(Text.Substring(2 * index, 2), 16)).ToArray();

        public Json this[string key]
        {
            get => Find(key) ?? throw new KeyNotFoundException($"there is no key `{key}`");
            set => Fields[key] = value;
        }

        public Json? Find(string key) => Fields.TryGetValue(key, out var value) ? value : null;

        /// <summary>Whether both hold the same, with numbers at most that far apart.</summary>
        public bool IsNear(Json other, double tolerance) => (_value, other._value) switch
        {
            (double a, double b) => Math.Abs(a - b) <= tolerance,
            (List<Json> a, List<Json> b) =>
                a.Count == b.Count && a.Zip(b, (x, y) => x.IsNear(y, tolerance)).All(near => near),
            (Dictionary<string, Json> a, Dictionary<string, Json> b) =>
                a.Count == b.Count && a.All(field =>
                    b.TryGetValue(field.Key, out var twin) && field.Value.IsNear(twin, tolerance)),
            var (a, b) => Equals(a, b),
        };

        public override string ToString() => _value switch
        {
            bool flag => flag ? "true" : "false",
            double number when double.IsFinite(number) => number.ToString("G17", Invariant),
            string text => Quoted(text),
            List<Json> items => "[" + string.Join(",", items) + "]",
            Dictionary<string, Json> fields =>
                "{" + string.Join(",", fields.Select(it => Quoted(it.Key) + ":" + it.Value)) + "}",
            _ => "null",
        };

        /// <summary>Takes JSON as m2parity writes it, with no white space.</summary>
        public static Json Parse(string text) => new Parser(text).ReadValue();

        private T As<T>() => _value is T typed
            ? typed
            : throw new InvalidCastException($"a value was read as the wrong type: {this}");

        private static string Quoted(string text)
        {
            var quoted = new StringBuilder("\"");
            foreach (char character in text)
            {
                if (character == '"' || character == '\\' || character < ' ')
                    quoted.Append("\\u").Append(((int)character).ToString("x4", Invariant));
                else
                    quoted.Append(character);
            }
            return quoted.Append('"').ToString();
        }

        private sealed class Parser
        {
            private readonly string _text;
            private int _position;

            public Parser(string text) => _text = text;

            public Json ReadValue()
            {
                if (Skip("null")) return Null;
                if (Skip("true")) return true;
                if (Skip("false")) return false;
                if (Skip("\"")) return ReadText();
                if (Skip("["))
                {
                    var items = new List<Json>();
                    for (; !Skip("]"); Skip(",")) items.Add(ReadValue());
                    return new Json(items);
                }
                if (Skip("{"))
                {
                    var map = new Json();
                    for (; !Skip("}"); Skip(","))
                    {
                        string key = ReadValue().Text;
                        Skip(":");
                        map[key] = ReadValue();
                    }
                    return map;
                }
                int start = _position;
                while (_position < _text.Length && "+-.0123456789eE".Contains(_text[_position]))
                    _position++;
                return double.Parse(_text[start.._position], NumberStyles.Float, Invariant);
            }

            private string ReadText()
            {
                var text = new StringBuilder();
                while (!Skip("\""))
                {
                    if (Skip("\\u"))
                        text.Append((char)Convert.ToInt32(_text[_position..(_position += 4)], 16));
                    else if (Skip("\\"))
                        text.Append("\"\\\b\f\n\r\t"["\"\\bfnrt".IndexOf(_text[_position++])]);
                    else
                        text.Append(_text[_position++]);
                }
                return text.ToString();
            }

            private bool Skip(string word)
            {
                if (string.CompareOrdinal(_text, _position, word, 0, word.Length) != 0)
                    return false;
                _position += word.Length;
                return true;
            }
        }
    }

    /// <summary>
    /// Saves and loads a tree of plain data: numbers, text, enums, lists, and objects with such
    /// fields. A field marked [NonSerialized] is left out, and is empty after loading.
    /// </summary>
    public static class Snapshot
    {
        public static Json Save(object? value)
        {
            switch (value)
            {
                case null:
                    return Json.Null;
                case float or double:
                    return Convert.ToDouble(value, CultureInfo.InvariantCulture);
                // Whole numbers become text, since no tolerance is meant for them.
                case IConvertible plain:
                    return plain.ToString(CultureInfo.InvariantCulture);
                case IList list:
                    return Json.Array(list.Cast<object?>().Select(Save));
            }
            var saved = new Json();
            foreach (FieldInfo field in FieldsOf(value.GetType()))
                saved[field.Name] = Save(field.GetValue(value));
            return saved;
        }

        public static T Load<T>(Json saved) => (T)Load(typeof(T), saved)!;

        private static object? Load(Type type, Json saved)
        {
            if (saved.IsNull) return null;
            if (type == typeof(float)) return saved.Real;
            if (type == typeof(double)) return saved.Number;
            if (type.IsEnum) return Enum.Parse(type, saved.Text);
            if (typeof(IConvertible).IsAssignableFrom(type))
                return Convert.ChangeType(saved.Text, type, CultureInfo.InvariantCulture);
            if (typeof(IList).IsAssignableFrom(type))
            {
                var list = (IList)Activator.CreateInstance(type)!;
                foreach (Json item in saved.Items)
                    list.Add(Load(type.GenericTypeArguments[0], item));
                return list;
            }
            object loaded = RuntimeHelpers.GetUninitializedObject(type);
            foreach (FieldInfo field in FieldsOf(type))
                field.SetValue(loaded, Load(field.FieldType, saved[field.Name]));
            return loaded;
        }

        private static IEnumerable<FieldInfo> FieldsOf(Type? type)
        {
            const BindingFlags Own = BindingFlags.Instance | BindingFlags.DeclaredOnly
                | BindingFlags.Public | BindingFlags.NonPublic;
            for (; type != null; type = type.BaseType)
            {
                foreach (FieldInfo field in type.GetFields(Own))
                    if (!field.IsDefined(typeof(NonSerializedAttribute))) yield return field;
            }
        }
    }

    /// <summary>The conversation with m2parity.</summary>
    public sealed class Session
    {
        private const int ChecksumLength = 8;

        private readonly Func<Json, Record, Adapter> _begin;
        private readonly TextWriter _output;
        private Adapter? _adapter;
        private int _tick;

        private Session(Func<Json, Record, Adapter> begin, TextWriter output) =>
            (_begin, _output) = (begin, output);

        private Adapter Port => _adapter ?? throw new InvalidOperationException("nothing began");

        /// <summary>
        /// Answers on the calling thread until m2parity says goodbye: over TCP if the environment
        /// names an address, and else on the standard streams.
        /// </summary>
        /// <param name="greeting">What the port declares.</param>
        /// <param name="begin">Makes the adapter for a case.</param>
        public static void Serve(Json greeting, Func<Json, Record, Adapter> begin)
        {
            string? address = Environment.GetEnvironmentVariable("M2PARITY_ADDRESS");
            if (string.IsNullOrEmpty(address))
            {
                // From here on, what the port prints goes to standard error, where it is harmless.
                Console.SetOut(Console.Error);
                Converse(Console.OpenStandardInput(), Console.OpenStandardOutput());
                return;
            }
            using var client = new TcpClient(AddressFamily.InterNetwork) { NoDelay = true };
            int port = int.Parse(address.Split(':').Last(), CultureInfo.InvariantCulture);
            client.Connect(IPAddress.Loopback, port);
            Converse(client.GetStream(), client.GetStream());

            void Converse(Stream input, Stream output)
            {
                var utf8 = new UTF8Encoding(encoderShouldEmitUTF8Identifier: false);
                var session = new Session(begin, new StreamWriter(output, utf8, 1 << 16));
                session.Greet(greeting);
                session.AnswerAll(new StreamReader(input, utf8));
            }
        }

        private void Greet(Json greeting)
        {
            string? token = Environment.GetEnvironmentVariable("M2PARITY_TOKEN");
            Say(new Json { ["type"] = "hello", ["protocol"] = 1, ["token"] = token }, greeting);
            _output.Flush();
        }

        private void AnswerAll(TextReader input)
        {
            while (input.ReadLine() is string line)
            {
                try
                {
                    Json request = Json.Parse(line);
                    if (request["type"].Text == "bye") return;
                    Say(Answer(request));
                }
                catch (Exception error)
                {
                    string? place = error.StackTrace?.Split('\n')
                        .FirstOrDefault(frame => !frame.Contains(" M2Parity."))?.Trim();
                    string message = $"{error.GetType().Name}: {error.Message} ({place})";
                    Say(new Json { ["type"] = "error", ["message"] = message });
                }
                _output.Flush();
            }
        }

        // Gives the answer's last line.
        private Json Answer(Json request)
        {
            var ok = new Json { ["type"] = "ok" };
            switch (request["type"].Text)
            {
                case "case":
                    Begin(request);
                    foreach (Json plan in request["ticks"].Items) RunTick(plan, plan["steps"]);
                    return new Json { ["type"] = "end", ["ticks"] = _tick };
                case "begin_simulation":
                    Begin(request);
                    break;
                case "simulate_tick":
                    _tick = request["tick"].Whole;
                    RunTick(request, request["inputs"]);
                    break;
                case "capture_state":
                    string data = Port.CaptureState().ToString();
                    ok["state"] = Checksum(data) + data;
                    break;
                case "validate_state":
                    Port.ValidateState(Unseal(request["state"]));
                    break;
                case "restore_state":
                    Json state = Unseal(request["state"]);
                    Port.ValidateState(state);
                    Port.RestoreState(state);
                    break;
                case "validate_input":
                    Port.ValidateInput(request["sender"].Whole, request["input"]);
                    break;
                case "states_equal":
                    var (a, b) = (Unseal(request["a"]), Unseal(request["b"]));
                    ok["equal"] = Port.StatesEqual(a, b, request["tolerance"].Number);
                    break;
                default:
                    throw new NotSupportedException($"unknown request {request["type"]}");
            }
            return ok;
        }

        // An adapter that has made scene objects can destroy them in Dispose.
        private void Begin(Json request)
        {
            (_adapter as IDisposable)?.Dispose();
            (_adapter, _tick) = (null, 0);
            _adapter = _begin(request, WriteRecord);
        }

        private void RunTick(Json plan, Json steps)
        {
            if (plan.Find("server_time") is Json serverTime) Port.SetClock((uint)serverTime.Number);
            foreach (Json spec in plan["spawns"].Items) Port.Spawn(spec);
            foreach (Json step in steps.Items)
            {
                if (Port.Apply(step) is not bool ok) continue;
                var result = new Json { ["do"] = step["do"], ["ok"] = ok };
                WriteRecord(step["actor"].Text, "result", result);
            }
            Port.Tick(plan["ms"].Real / 1000f);
            foreach (var (actor, state) in Port.States().Fields) WriteRecord(actor, "state", state);
            _tick++;
        }

        private void WriteRecord(string actor, string type, Json fields)
        {
            var head = new Json { ["tick"] = _tick, ["type"] = type };
            if (actor != "") head["actor"] = actor;
            Say(head, fields);
        }

        private void Say(Json message, Json? more = null)
        {
            foreach (var (key, value) in (more ?? new Json()).Fields) message[key] = value;
            _output.Write(message + "\n");
        }

        // FNV-1a
        private static string Checksum(string data)
        {
            uint hash = 2166136261;
            foreach (char character in data) hash = unchecked((hash ^ character) * 16777619);
            return hash.ToString("x8", CultureInfo.InvariantCulture);
        }

        private static Json Unseal(Json snapshot)
        {
            string text = snapshot.Text.PadRight(ChecksumLength);
            if (text[..ChecksumLength] != Checksum(text[ChecksumLength..]))
                throw new InvalidDataException("the snapshot is damaged");
            return Json.Parse(text[ChecksumLength..]);
        }
    }
}
