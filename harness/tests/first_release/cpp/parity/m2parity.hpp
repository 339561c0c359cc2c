// Speaks m2parity's protocol: derive from m2parity::Adapter and call m2parity::serve. You need not edit this file.
// C++17. On Windows, define M2PARITY_TCP for the tcp transport, include this before <windows.h> and link ws2_32.
#pragma once

#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#ifdef M2PARITY_TCP
#include <winsock2.h>
#ifdef _MSC_VER
#pragma comment(lib, "ws2_32")
#endif
#endif
#else
#define M2PARITY_TCP
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>
#endif

namespace m2parity {

// A JSON value. Asking for a key that it lacks, or for the wrong type, throws, and the case gets that as its error.
class Json {
public:
    using Fields = std::initializer_list<std::pair<const char*, Json>>;

    Json() = default;
    Json(bool flag) : type_(Type::Bool), number_(flag) {}
    template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
    Json(Number number) : type_(Type::Number), number_(static_cast<double>(number)) {}
    Json(std::string text) : type_(Type::Text), text_(std::move(text)) {}
    Json(const char* text) : Json(std::string(text)) {}

    static Json array(std::vector<Json> items = {}) {
        Json json;
        json.type_ = Type::Array;
        json.items_ = std::move(items);
        return json;
    }

    static Json object(Fields fields = {}) {
        Json json;
        json.type_ = Type::Object;
        for (const auto& field : fields) json.add(field.first, field.second);
        return json;
    }

    static Json parse(std::string_view text) { return read(text); }

    bool is_null() const { return type_ == Type::Null; }
    bool is_text() const { return type_ == Type::Text; }
    bool flag() const { return as(Type::Bool).number_ != 0; }
    float real() const { return static_cast<float>(as(Type::Number).number_); }
    int whole() const { return static_cast<int>(as(Type::Number).number_); }
    const std::string& text() const { return as(Type::Text).text_; }
    // An array's items, or an object's values in the order of its keys.
    const std::vector<Json>& items() const { return items_; }
    const std::vector<std::string>& keys() const { return keys_; }

    const Json* find(std::string_view key) const {
        for (size_t index = 0; index < keys_.size(); ++index)
            if (keys_[index] == key) return &items_[index];
        return nullptr;
    }

    const Json& operator[](std::string_view key) const {
        if (const Json* value = find(key)) return *value;
        throw std::runtime_error("there is no key `" + std::string(key) + "`");
    }

    void add(std::string key, Json value) {
        keys_.push_back(std::move(key));
        items_.push_back(std::move(value));
    }

    void merge(const Json& other) {
        for (size_t index = 0; index < other.keys_.size(); ++index) add(other.keys_[index], other.items_[index]);
    }

    // Whether it holds the same as the other, with numbers at most `tolerance` apart.
    bool is_near(const Json& other, double tolerance) const {
        if (type_ != other.type_ || text_ != other.text_ || keys_ != other.keys_) return false;
        if (items_.size() != other.items_.size()) return false;
        for (size_t index = 0; index < items_.size(); ++index)
            if (!items_[index].is_near(other.items_[index], tolerance)) return false;
        return std::abs(number_ - other.number_) <= (type_ == Type::Number ? tolerance : 0);
    }

    void write(std::string& out) const {
        if (type_ == Type::Bool) {
            out += flag() ? "true" : "false";
        } else if (type_ == Type::Number && std::isfinite(number_)) {
            char digits[32];
            out.append(digits, std::to_chars(digits, digits + sizeof digits, number_).ptr);
        } else if (type_ == Type::Text) {
            write_text(text_, out);
        } else if (type_ == Type::Array || type_ == Type::Object) {
            out += type_ == Type::Array ? '[' : '{';
            for (size_t index = 0; index < items_.size(); ++index) {
                if (index > 0) out += ',';
                if (type_ == Type::Object) write_text(keys_[index], out), out += ':';
                items_[index].write(out);
            }
            out += type_ == Type::Array ? ']' : '}';
        } else {
            out += "null";
        }
    }

private:
    enum class Type { Null, Bool, Number, Text, Array, Object };

    const Json& as(Type type) const {
        if (type_ == type) return *this;
        std::string shown;
        write(shown);
        throw std::runtime_error("a value was read as the wrong type: " + shown.substr(0, 80));
    }

    static void write_text(const std::string& text, std::string& out) {
        out += '"';
        for (char byte : text) {
            if (byte == '"' || byte == '\\' || static_cast<unsigned char>(byte) < ' ')
                out += {'\\', 'u', '0', '0', "01234567"[byte >> 4], "0123456789abcdef"[byte & 15]};
            else
                out += byte;
        }
        out += '"';
    }

    // The reader takes JSON as m2parity writes it: no white space, and \u only for control characters.
    static bool skip(std::string_view& in, std::string_view word) {
        if (in.substr(0, word.size()) != word) return false;
        in.remove_prefix(word.size());
        return true;
    }

    static std::string_view take(std::string_view& in, size_t count) {
        if (in.size() < count) throw std::runtime_error("the request is cut short");
        std::string_view taken = in.substr(0, count);
        in.remove_prefix(count);
        return taken;
    }

    static std::string read_text(std::string_view& in) {
        std::string text;
        while (!skip(in, "\"")) {
            if (skip(in, "\\u"))
                text += static_cast<char>(std::stoi(std::string(take(in, 4)), nullptr, 16));
            else if (skip(in, "\\"))
                text += std::string_view("\"\\\b\f\n\r\t").at(std::string_view("\"\\bfnrt").find(take(in, 1)));
            else
                text += take(in, 1);
        }
        return text;
    }

    static Json read(std::string_view& in) {
        if (skip(in, "null")) return {};
        if (skip(in, "true")) return true;
        if (skip(in, "false")) return false;
        if (skip(in, "\"")) return read_text(in);
        if (skip(in, "[")) {
            Json list = array();
            for (; !skip(in, "]"); skip(in, ",")) list.items_.push_back(read(in));
            return list;
        }
        if (skip(in, "{")) {
            Json map = object();
            for (; !skip(in, "}"); skip(in, ",")) {
                std::string key = read(in).text();
                skip(in, ":");
                map.add(std::move(key), read(in));
            }
            return map;
        }
        double number = 0;
        const auto parsed = std::from_chars(in.data(), in.data() + in.size(), number);
        if (parsed.ec != std::errc()) throw std::runtime_error("the request is not compact JSON");
        in.remove_prefix(static_cast<size_t>(parsed.ptr - in.data()));
        return number;
    }

    Type type_ = Type::Null;
    double number_ = 0;
    std::string text_;
    std::vector<std::string> keys_;
    std::vector<Json> items_;
};

// Reports something that happened: the actor's id (empty for none), the record's type and its fields.
using Record = std::function<void(const std::string& actor, const std::string& type, const Json& fields)>;

// Your port, for one case. Each case gets a new one, so that nothing is carried over.
class Adapter {
public:
    virtual ~Adapter() = default;
    virtual void spawn(const Json& spec) = 0;
    // Gives the step's `result`, if it has one.
    virtual std::optional<bool> apply(const Json& step) = 0;
    // The rest of a tick, after its spawns and steps.
    virtual void tick(float seconds) = 0;
    // An object with each actor's declared state fields, by its id.
    virtual Json states() const = 0;

    // The feature `simulation`, whose `simulate_tick` is the four above. To refuse something, throw.
    // A snapshot gets a checksum on its way out, and is validated before it is restored.
    virtual Json capture_state() const { throw unwritten("capture_state"); }
    virtual void validate_state(const Json&) const { throw unwritten("validate_state"); }
    virtual void restore_state(const Json&) { throw unwritten("restore_state"); }
    virtual void validate_input(int /* sender */, const Json&) const { throw unwritten("validate_input"); }
    // Keep whole numbers as text in a snapshot, since the tolerance is not meant for them.
    virtual bool states_equal(const Json& a, const Json& b, double tolerance) const { return a.is_near(b, tolerance); }

private:
    static std::runtime_error unwritten(const std::string& hook) {
        return std::runtime_error("the adapter lacks " + hook);
    }
};

namespace detail {

#ifdef _MSC_VER
#pragma warning(push)
#pragma warning(disable : 4996)  // getenv and the POSIX names
#endif

inline std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

// Lines to and from m2parity: over TCP if the environment names an address, and else on the standard streams.
class Link {
public:
    Link() {
        const std::string address = variable("M2PARITY_ADDRESS");
        address.empty() ? use_standard_streams() : use_tcp(address);
    }

    // Nothing once m2parity has hung up.
    std::optional<std::string> receive() {
        size_t end = unread_.find('\n');
        while (end == std::string::npos) {
            char chunk[8192];
            const long long length = read_(chunk, sizeof chunk);
            if (length <= 0) return std::nullopt;
            const size_t searched = unread_.size();
            end = unread_.append(chunk, static_cast<size_t>(length)).find('\n', searched);
        }
        std::string line = unread_.substr(0, end);
        unread_.erase(0, end + 1);
        return line;
    }

    void say(const Json& message) {
        message.write(answer_);
        answer_ += '\n';
    }

    void flush() {
        for (size_t sent = 0; sent < answer_.size();) {
            const long long length = write_(answer_.data() + sent, static_cast<unsigned>(answer_.size() - sent));
            if (length <= 0) throw std::runtime_error("m2parity has gone");
            sent += static_cast<size_t>(length);
        }
        answer_.clear();
    }

private:
    void use_standard_streams() {
        // From here on, whatever the port prints goes to standard error, where it does no harm.
        const int output = dup(1);
        dup2(2, 1);
#ifdef _WIN32
        _setmode(0, _O_BINARY);
        _setmode(output, _O_BINARY);
#endif
        read_ = [](char* bytes, unsigned size) { return ::read(0, bytes, size); };
        write_ = [output](const char* bytes, unsigned size) { return ::write(output, bytes, size); };
    }

    void use_tcp(const std::string& address) {
#ifdef M2PARITY_TCP
#ifdef _WIN32
        WSADATA winsock;
        WSAStartup(MAKEWORD(2, 2), &winsock);
#endif
        sockaddr_in to{};
        to.sin_family = AF_INET;
        to.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
        to.sin_port = htons(static_cast<unsigned short>(std::atoi(address.c_str() + (address.rfind(':') + 1))));
        const auto peer = ::socket(AF_INET, SOCK_STREAM, 0);
        if (::connect(peer, reinterpret_cast<const sockaddr*>(&to), sizeof to) != 0)
            throw std::runtime_error("no m2parity listens at " + address);
        const int on = 1;
        ::setsockopt(peer, IPPROTO_TCP, TCP_NODELAY, reinterpret_cast<const char*>(&on), sizeof on);
        read_ = [peer](char* bytes, unsigned size) { return ::recv(peer, bytes, size, 0); };
        write_ = [peer](const char* bytes, unsigned size) { return ::send(peer, bytes, size, 0); };
#else
        throw std::runtime_error("define M2PARITY_TCP to connect to " + address);
#endif
    }

    std::function<long long(char*, unsigned)> read_;
    std::function<long long(const char*, unsigned)> write_;
    std::string unread_, answer_;
};

#ifdef _MSC_VER
#pragma warning(pop)
#endif

template <class Port>
class Session {
public:
    void converse(const Json& greeting) {
        Json hello = Json::object({{"type", "hello"}, {"protocol", 1}, {"token", variable("M2PARITY_TOKEN")}});
        hello.merge(greeting);
        link_.say(hello);
        link_.flush();
        while (const auto line = link_.receive()) {
            try {
                if (!handle(Json::parse(*line))) return;
            } catch (const std::exception& error) {
                link_.say(Json::object({{"type", "error"}, {"message", error.what()}}));
            }
            link_.flush();
        }
    }

private:
    // Answers one request, and says whether the conversation goes on.
    bool handle(const Json& request) {
        const std::string& type = request["type"].text();
        if (type == "bye") return false;
        if (type == "case")
            run_case(request);
        else
            link_.say(call_hook(type, request));
        return true;
    }

    Json call_hook(const std::string& type, const Json& request) {
        Json ok = Json::object({{"type", "ok"}});
        const auto state = [&](const char* key) { return unseal(request[key].text()); };
        if (type == "begin_simulation") {
            begin(request);
        } else if (adapter_ && type == "capture_state") {
            std::string data;
            adapter_->capture_state().write(data);
            ok.add("state", checksum(data) + data);
        } else if (adapter_ && (type == "validate_state" || type == "restore_state")) {
            const Json snapshot = state("state");
            adapter_->validate_state(snapshot);
            if (type == "restore_state") adapter_->restore_state(snapshot);
        } else if (adapter_ && type == "validate_input") {
            adapter_->validate_input(request["sender"].whole(), request["input"]);
        } else if (adapter_ && type == "simulate_tick") {
            tick_ = request["tick"].whole();
            run_tick(request, request["inputs"]);
        } else if (adapter_ && type == "states_equal") {
            ok.add("equal", adapter_->states_equal(state("a"), state("b"), request["tolerance"].real()));
        } else {
            throw std::runtime_error("unknown request `" + type + "`");
        }
        return ok;
    }

    static std::string checksum(std::string_view data) {
        return std::to_string(std::hash<std::string_view>()(data)) + ":";
    }

    static Json unseal(std::string_view snapshot) {
        const size_t length = snapshot.find(':') + 1;
        if (snapshot.substr(0, length) != checksum(snapshot.substr(length)))
            throw std::runtime_error("the snapshot is damaged");
        return Json::parse(snapshot.substr(length));
    }

    void run_case(const Json& request) {
        begin(request);
        for (const Json& plan : case_["ticks"].items()) run_tick(plan, plan["steps"]);
        link_.say(Json::object({{"type", "end"}, {"ticks", tick_}}));
    }

    void begin(const Json& request) {
        adapter_.reset();
        case_ = request;
        tick_ = 0;
        adapter_ = std::make_unique<Port>(case_, Record([this](const auto&... parts) { record(parts...); }));
    }

    void run_tick(const Json& plan, const Json& steps) {
        for (const Json& spec : plan["spawns"].items()) adapter_->spawn(spec);
        for (const Json& step : steps.items())
            if (const auto ok = adapter_->apply(step))
                record(step["actor"].text(), "result", Json::object({{"do", step["do"]}, {"ok", *ok}}));
        adapter_->tick(plan["ms"].real() / 1000.0f);
        const Json states = adapter_->states();
        for (size_t index = 0; index < states.keys().size(); ++index)
            record(states.keys()[index], "state", states.items()[index]);
        ++tick_;
    }

    void record(const std::string& actor, const std::string& type, const Json& fields) {
        Json line = Json::object({{"tick", tick_}, {"type", type}});
        if (!actor.empty()) line.add("actor", actor);
        line.merge(fields);
        link_.say(line);
    }

    Link link_;
    Json case_;
    std::unique_ptr<Adapter> adapter_;
    int tick_ = 0;
};

}  // namespace detail

// Answers until m2parity says goodbye, and gives main's exit status.
// Port is an Adapter that is made from a case, which outlives it, and a Record.
template <class Port>
int serve(const Json& greeting) {
    try {
        detail::Session<Port>().converse(greeting);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}

}  // namespace m2parity
