#include "screen_cast.hpp"

#include <gio/gio.h>
#include <gio/gunixfdlist.h>

#include <map>
#include <thread>

#include "clock.hpp"
#include "fail.hpp"
#include "host_library.hpp"
#include "owner.hpp"

namespace gobo {
namespace {

using Variant = Owner<GVariant, g_variant_unref>;

constexpr const char* service = "org.freedesktop.portal.Desktop";
constexpr const char* desktop = "/org/freedesktop/portal/desktop";
constexpr const char* screen_cast = "org.freedesktop.portal.ScreenCast";
constexpr const char* lacking =
    "the desktop's portal offers no screen cast; install xdg-desktop-portal and your desktop's part of it, "
    "such as xdg-desktop-portal-gnome";

void check(GError* error, const char* meaning) {
    const Owner<GError, g_error_free> owner(error);
    if (error != nullptr) fail("{} ({})", meaning, error->message);
}

}  // namespace

/// On a connection of its own, since the portal ends a session when its connection closes.
class ScreenCast::Portal {
public:
    Portal() {
        GError* error = nullptr;
        const Owner<char, g_free> address(
            g_dbus_address_get_for_bus_sync(G_BUS_TYPE_SESSION, nullptr, &error));
        check(error, lacking);
        const auto flags = static_cast<GDBusConnectionFlags>(G_DBUS_CONNECTION_FLAGS_AUTHENTICATION_CLIENT |
                                                             G_DBUS_CONNECTION_FLAGS_MESSAGE_BUS_CONNECTION);
        bus_.reset(g_dbus_connection_new_for_address_sync(address.get(), flags, nullptr, nullptr, &error));
        check(error, lacking);
        g_main_context_push_thread_default(events_.get());
        g_dbus_connection_signal_subscribe(bus_.get(), service, "org.freedesktop.portal.Request", "Response",
                                           nullptr, nullptr, G_DBUS_SIGNAL_FLAGS_NONE, hear, this, nullptr);
        g_main_context_pop_thread_default(events_.get());
    }

    ~Portal() { g_dbus_connection_close_sync(bus_.get(), nullptr, nullptr); }
    Portal(const Portal&) = delete;
    Portal& operator=(const Portal&) = delete;

    Variant call(const char* interface, const char* method, GVariant* arguments, const char* reply_type,
                 const char* failure, GUnixFDList** descriptors = nullptr) const {
        GError* error = nullptr;
        Variant reply(g_dbus_connection_call_with_unix_fd_list_sync(
            bus_.get(), service, desktop, interface, method, arguments, G_VARIANT_TYPE(reply_type),
            G_DBUS_CALL_FLAGS_NONE, -1, nullptr, descriptors, nullptr, &error));
        check(error, failure);
        return reply;
    }

    /// For a method whose results come later, in a signal.
    Variant request(const char* method, GVariant* arguments, const StopFlag& stop) {
        const Variant reply = call(screen_cast, method, arguments, "(o)", lacking);
        const char* handle = nullptr;
        g_variant_get(reply.get(), "(&o)", &handle);
        while (!responses_.contains(handle)) {
            if (stop) fail("the desktop was still asking which screen to share");
            if (g_main_context_iteration(events_.get(), FALSE) == FALSE)
                std::this_thread::sleep_for(poll_interval);
        }
        guint32 refusal = 0;
        GVariant* results = nullptr;
        g_variant_get(responses_.extract(handle).mapped().get(), "(u@a{sv})", &refusal, &results);
        Variant owned(results);
        if (refusal != 0) fail("the screen was not shared; choose a monitor when the desktop asks");
        return owned;
    }

    bool can_draw_pointer() const {
        constexpr guint32 embedded = 2;
        const Variant reply =
            call("org.freedesktop.DBus.Properties", "Get",
                 g_variant_new("(ss)", screen_cast, "AvailableCursorModes"), "(v)", lacking);
        GVariant* modes = nullptr;
        g_variant_get(reply.get(), "(v)", &modes);
        return (g_variant_get_uint32(Variant(modes).get()) & embedded) != 0;
    }

private:
    static void hear(GDBusConnection* /*bus*/, const char* /*sender*/, const char* handle,
                     const char* /*interface*/, const char* /*signal*/, GVariant* response, void* self) {
        static_cast<Portal*>(self)->responses_[handle].reset(g_variant_ref(response));
    }

    Owner<GMainContext, g_main_context_unref> events_{g_main_context_new()};
    Owner<GDBusConnection, g_object_unref> bus_;
    std::map<std::string, Variant> responses_;
};

ScreenCast::ScreenCast(const StopFlag& stop) {
    if (!load_host_library("libgio-2.0.so.0", "g_unix_fd_list_get")) fail("{}", lacking);
    portal_ = std::make_unique<Portal>();
    const Variant created = portal_->request(
        "CreateSession",
        g_variant_new_parsed("({'handle_token': <'create'>, 'session_handle_token': <'gobo'>},)"), stop);
    const Variant session(g_variant_lookup_value(created.get(), "session_handle", nullptr));
    if (!session) fail("{}", lacking);
    session_ = g_variant_get_string(session.get(), nullptr);

    // Type 1 is a monitor. The pointer is hidden in mode 1, and drawn in 2.
    portal_->request(
        "SelectSources",
        g_variant_new_parsed("(%o, {'handle_token': <'select'>, 'types': <@u 1>, 'cursor_mode': <%u>})",
                             session_.c_str(), portal_->can_draw_pointer() ? 2U : 1U),
        stop);
    const Variant started = portal_->request(
        "Start", g_variant_new_parsed("(%o, '', {'handle_token': <'start'>})", session_.c_str()), stop);
    const Variant streams(g_variant_lookup_value(started.get(), "streams", G_VARIANT_TYPE("a(ua{sv})")));
    if (!streams || g_variant_n_children(streams.get()) == 0) fail("the desktop has shared no monitor");
    g_variant_get_child(streams.get(), 0, "(u@a{sv})", &node_, nullptr);
}

ScreenCast::~ScreenCast() = default;

Descriptor ScreenCast::connect() const {
    GUnixFDList* given = nullptr;
    const Variant reply = portal_->call(screen_cast, "OpenPipeWireRemote",
                                        g_variant_new_parsed("(%o, @a{sv} {})", session_.c_str()), "(h)",
                                        "the desktop has stopped sharing the screen", &given);
    const Owner<GUnixFDList, g_object_unref> descriptors(given);
    gint32 index = 0;
    g_variant_get(reply.get(), "(h)", &index);
    GError* error = nullptr;
    Descriptor socket(g_unix_fd_list_get(given, index, &error));
    check(error, lacking);
    return socket;
}

}  // namespace gobo
