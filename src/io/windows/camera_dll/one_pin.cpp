#include "one_pin.hpp"

#include <algorithm>
#include <cstring>

namespace gobo::dshow {
namespace {

/// Counts through a pin's types, or through the one pin itself.
template <class Interface, class Item, const IID& own_id>
class Enumerator final : public Counted<Interface> {
public:
    static HRESULT make(Pin& pin, ULONG place, Interface** result) {
        if (result == nullptr) return E_POINTER;
        *result = new Enumerator(pin, place);
        return *result != nullptr ? S_OK : E_OUTOFMEMORY;
    }

    ~Enumerator() override { pin_.Release(); }

    STDMETHODIMP QueryInterface(REFIID id, void** result) override {
        return return_interface<Interface>(id == IID_IUnknown || id == own_id ? this : nullptr, result);
    }

    STDMETHODIMP Next(ULONG wanted, Item** items, ULONG* given) override {
        if (items == nullptr) return E_POINTER;
        if (given == nullptr && wanted > 1) return E_INVALIDARG;
        ULONG done = 0;
        while (done < wanted && place_ < count() && (items[done] = item(place_)) != nullptr) {
            ++done;
            ++place_;
        }
        if (given != nullptr) *given = done;
        return done == wanted ? S_OK : S_FALSE;
    }

    STDMETHODIMP Skip(ULONG wanted) override {
        const ULONG step = std::min(wanted, count() - std::min(place_, count()));
        place_ += step;
        return step == wanted ? S_OK : S_FALSE;
    }

    STDMETHODIMP Reset() override { return give(ULONG{0}, &place_); }
    STDMETHODIMP Clone(Interface** result) override { return make(pin_, place_, result); }

private:
    static constexpr bool of_pins = std::is_same_v<Item, IPin>;

    Enumerator(Pin& pin, ULONG place) : pin_(pin), place_(place) { pin_.AddRef(); }

    ULONG count() const { return of_pins ? 1 : pin_.type_count(); }

    Item* item([[maybe_unused]] ULONG index) const {
        if constexpr (of_pins) {
            pin_.AddRef();
            return &pin_;
        } else {
            return pin_.new_type(index);
        }
    }

    Pin& pin_;
    ULONG place_;
};

}  // namespace

HRESULT copy_media_type(const AM_MEDIA_TYPE& from, AM_MEDIA_TYPE* to) {
    if (to == nullptr) return E_POINTER;
    *to = from;
    to->pUnk = nullptr;
    to->pbFormat = from.pbFormat != nullptr ? static_cast<BYTE*>(CoTaskMemAlloc(from.cbFormat)) : nullptr;
    if (to->pbFormat != nullptr) {
        std::memcpy(to->pbFormat, from.pbFormat, from.cbFormat);
        return S_OK;
    }
    to->cbFormat = 0;
    return from.pbFormat == nullptr ? S_OK : E_OUTOFMEMORY;
}

void clear_media_type(AM_MEDIA_TYPE& type) {
    CoTaskMemFree(type.pbFormat);
    if (type.pUnk != nullptr) type.pUnk->Release();
    type = {};
}

AM_MEDIA_TYPE* new_media_type(const AM_MEDIA_TYPE& from) {
    auto* type = static_cast<AM_MEDIA_TYPE*>(CoTaskMemAlloc(sizeof from));
    if (SUCCEEDED(copy_media_type(from, type))) return type;
    CoTaskMemFree(type);
    return nullptr;
}

void delete_media_type(AM_MEDIA_TYPE* type) {
    clear_media_type(*type);
    CoTaskMemFree(type);
}

HRESULT Filter::QueryInterface(REFIID id, void** result) {
    const bool known =
        id == IID_IUnknown || id == IID_IPersist || id == IID_IMediaFilter || id == IID_IBaseFilter;
    return return_interface<IBaseFilter>(known ? this : nullptr, result);
}

HRESULT Filter::enter(FILTER_STATE next, REFERENCE_TIME start) {
    const Lock hold(*this);
    const HRESULT result = next != state_ ? change_state(next, start) : S_OK;
    if (SUCCEEDED(result)) state_ = next;
    return result;
}

/// A live source has no picture to show while it is paused, and says so, or the graph would wait for one.
HRESULT Filter::GetState(DWORD /*patience*/, FILTER_STATE* result) {
    if (result == nullptr) return E_POINTER;
    PIN_DIRECTION direction{};
    pin().QueryDirection(&direction);
    *result = state_;
    return *result == State_Paused && direction == PINDIR_OUTPUT ? VFW_S_CANT_CUE : S_OK;
}

HRESULT Filter::SetSyncSource(IReferenceClock* clock) {
    const Lock hold(*this);
    clock_ = clock;
    return S_OK;
}

HRESULT Filter::GetSyncSource(IReferenceClock** result) {
    const Lock hold(*this);
    return return_interface(clock_.Get(), result, S_OK);
}

HRESULT Filter::EnumPins(IEnumPins** result) {
    return Enumerator<IEnumPins, IPin, IID_IEnumPins>::make(pin(), 0, result);
}

HRESULT Filter::FindPin(LPCWSTR id, IPin** result) {
    return return_interface<IPin>(lstrcmpW(id, pin().name()) == 0 ? &pin() : nullptr, result,
                                  VFW_E_NOT_FOUND);
}

HRESULT Filter::QueryFilterInfo(FILTER_INFO* result) {
    const Lock hold(*this);
    return FAILED(give(about_, result)) ? E_POINTER : return_interface(graph_, &result->pGraph, S_OK);
}

HRESULT Filter::JoinFilterGraph(IFilterGraph* graph, LPCWSTR name) {
    const Lock hold(*this);
    graph_ = graph;
    lstrcpynW(about_.achName, name != nullptr ? name : L"", MAX_FILTER_NAME);
    return S_OK;
}

HRESULT Pin::check_free(const IPin* other) const {
    if (other == nullptr) return E_POINTER;
    if (peer_) return VFW_E_ALREADY_CONNECTED;
    return filter_.state() == State_Stopped ? S_OK : VFW_E_NOT_STOPPED;
}

HRESULT Pin::Disconnect() {
    const Filter::Lock hold(filter_);
    if (filter_.state() != State_Stopped) return VFW_E_NOT_STOPPED;
    if (!peer_) return S_FALSE;
    peer_.Reset();
    type_.reset();
    return S_OK;
}

HRESULT Pin::ConnectedTo(IPin** result) {
    const Filter::Lock hold(filter_);
    return return_interface(peer_.Get(), result, VFW_E_NOT_CONNECTED);
}

HRESULT Pin::ConnectionMediaType(AM_MEDIA_TYPE* result) {
    const Filter::Lock hold(filter_);
    if (type_) return copy_media_type(*type_, result);
    return FAILED(give(AM_MEDIA_TYPE{}, result)) ? E_POINTER : VFW_E_NOT_CONNECTED;
}

HRESULT Pin::QueryPinInfo(PIN_INFO* result) {
    if (result == nullptr) return E_POINTER;
    result->dir = direction_;
    lstrcpynW(result->achName, name(), MAX_PIN_NAME);
    return return_interface<IBaseFilter>(&filter_, &result->pFilter);
}

HRESULT Pin::QueryId(LPWSTR* result) {
    if (result == nullptr) return E_POINTER;
    const int length = lstrlenW(name()) + 1;
    *result = static_cast<wchar_t*>(CoTaskMemAlloc(length * sizeof(wchar_t)));
    if (*result == nullptr) return E_OUTOFMEMORY;
    lstrcpynW(*result, name(), length);
    return S_OK;
}

HRESULT Pin::EnumMediaTypes(IEnumMediaTypes** result) {
    return Enumerator<IEnumMediaTypes, AM_MEDIA_TYPE, IID_IEnumMediaTypes>::make(*this, 0, result);
}

}  // namespace gobo::dshow
