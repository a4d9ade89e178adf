#pragma once

// Or dshow.h would forbid wsprintfW(), which spares Gobo Camera the C library's.
#define NO_DSHOW_STRSAFE
#include <dshow.h>
#include <wrl/client.h>

#include <atomic>

#include "owners.hpp"

// What every DirectShow filter with one pin does alike: Gobo Camera, and the sink by which Gobo reads a
// camera.

namespace gobo::dshow {

using Microsoft::WRL::ComPtr;

/// A COM object on the heap, which begins with one reference. `new` gives null when memory runs out.
template <class... Interfaces>
class Counted : public Interfaces... {
public:
    static void* operator new(std::size_t size) noexcept { return CoTaskMemAlloc(size); }
    static void operator delete(void* memory) { CoTaskMemFree(memory); }

    Counted() = default;
    Counted(const Counted&) = delete;
    Counted& operator=(const Counted&) = delete;
    virtual ~Counted() = default;

    STDMETHODIMP_(ULONG) AddRef() override { return ++references_; }
    STDMETHODIMP_(ULONG) Release() override {
        const ULONG left = --references_;
        if (left == 0) delete this;
        return left;
    }

private:
    std::atomic<ULONG> references_ = 1;
};

/// The end of a QueryInterface(), or of any call that gives an object away. Null is a refusal.
template <class Interface, class Result>
HRESULT return_interface(Interface* object, Result** result, HRESULT refusal = E_NOINTERFACE) {
    if (result == nullptr) return E_POINTER;
    *result = object;
    if (object == nullptr) return refusal;
    object->AddRef();
    return S_OK;
}

template <class Value>
HRESULT give(const Value& value, Value* result) {
    if (result == nullptr) return E_POINTER;
    *result = value;
    return S_OK;
}

/// With a format block of its own, for the caller to free.
HRESULT copy_media_type(const AM_MEDIA_TYPE& from, AM_MEDIA_TYPE* to);
void clear_media_type(AM_MEDIA_TYPE& type);

/// The same for one that is itself on COM's heap. Null if memory has run out.
AM_MEDIA_TYPE* new_media_type(const AM_MEDIA_TYPE& from);
void delete_media_type(AM_MEDIA_TYPE* type);
using MediaType = win32::Owner<AM_MEDIA_TYPE*, delete_media_type>;

class Pin;

class Filter : public Counted<IBaseFilter> {
public:
    /// Holds the lock on the filter's state and its pin's. A thread may take it twice.
    class Lock {
    public:
        explicit Lock(Filter& filter) : lock_(filter.lock_) { EnterCriticalSection(&lock_); }
        ~Lock() { LeaveCriticalSection(&lock_); }
        Lock(const Lock&) = delete;
        Lock& operator=(const Lock&) = delete;

    private:
        CRITICAL_SECTION& lock_;
    };

    explicit Filter(const CLSID& id) : id_(id) { InitializeCriticalSection(&lock_); }
    ~Filter() override { DeleteCriticalSection(&lock_); }

    virtual Pin& pin() = 0;
    FILTER_STATE state() const { return state_; }
    IFilterGraph* graph() const { return graph_; }
    IReferenceClock* clock() const { return clock_.Get(); }

    STDMETHODIMP QueryInterface(REFIID id, void** result) override;
    STDMETHODIMP GetClassID(CLSID* result) override { return give(id_, result); }
    STDMETHODIMP Stop() override { return enter(State_Stopped, 0); }
    STDMETHODIMP Pause() override { return enter(State_Paused, 0); }
    STDMETHODIMP Run(REFERENCE_TIME start) override { return enter(State_Running, start); }
    STDMETHODIMP GetState(DWORD timeout, FILTER_STATE* result) override;
    STDMETHODIMP SetSyncSource(IReferenceClock* clock) override;
    STDMETHODIMP GetSyncSource(IReferenceClock** result) override;
    STDMETHODIMP EnumPins(IEnumPins** result) override;
    STDMETHODIMP FindPin(LPCWSTR id, IPin** result) override;
    STDMETHODIMP QueryFilterInfo(FILTER_INFO* result) override;
    STDMETHODIMP JoinFilterGraph(IFilterGraph* graph, LPCWSTR name) override;
    STDMETHODIMP QueryVendorInfo(LPWSTR* /*result*/) override { return E_NOTIMPL; }

protected:
    /// Called with the lock, before state() changes. `start` is the clock's time at stream time 0.
    virtual HRESULT change_state(FILTER_STATE /*next*/, REFERENCE_TIME /*start*/) { return S_OK; }

private:
    HRESULT enter(FILTER_STATE next, REFERENCE_TIME start);

    CLSID id_;
    CRITICAL_SECTION lock_{};
    std::atomic<FILTER_STATE> state_ = State_Stopped;
    /// It holds the filter, so the filter must not hold it.
    IFilterGraph* graph_ = nullptr;
    FILTER_INFO about_{};
    ComPtr<IReferenceClock> clock_;
};

/// A member of its filter, whose count of references it shares.
class Pin : public IPin {
public:
    Pin(Filter& filter, PIN_DIRECTION direction) : filter_(filter), direction_(direction) {}
    Pin(const Pin&) = delete;
    Pin& operator=(const Pin&) = delete;
    virtual ~Pin() = default;

    const wchar_t* name() const { return direction_ == PINDIR_OUTPUT ? L"Capture" : L"Input"; }

    /// The types that it proposes, best first.
    virtual ULONG type_count() { return 0; }
    virtual AM_MEDIA_TYPE* new_type(ULONG /*index*/) { return nullptr; }

    STDMETHODIMP_(ULONG) AddRef() override { return filter_.AddRef(); }
    STDMETHODIMP_(ULONG) Release() override { return filter_.Release(); }
    STDMETHODIMP Connect(IPin* /*receiver*/, const AM_MEDIA_TYPE* /*type*/) override { return E_UNEXPECTED; }
    STDMETHODIMP ReceiveConnection(IPin* /*sender*/, const AM_MEDIA_TYPE* /*type*/) override {
        return E_UNEXPECTED;
    }
    STDMETHODIMP Disconnect() override;
    STDMETHODIMP ConnectedTo(IPin** result) override;
    STDMETHODIMP ConnectionMediaType(AM_MEDIA_TYPE* result) override;
    STDMETHODIMP QueryPinInfo(PIN_INFO* result) override;
    STDMETHODIMP QueryDirection(PIN_DIRECTION* result) override { return give(direction_, result); }
    STDMETHODIMP QueryId(LPWSTR* result) override;
    STDMETHODIMP EnumMediaTypes(IEnumMediaTypes** result) override;
    STDMETHODIMP QueryInternalConnections(IPin** /*pins*/, ULONG* /*count*/) override { return E_NOTIMPL; }
    STDMETHODIMP EndOfStream() override { return S_OK; }
    STDMETHODIMP BeginFlush() override { return S_OK; }
    STDMETHODIMP EndFlush() override { return S_OK; }
    STDMETHODIMP NewSegment(REFERENCE_TIME /*start*/, REFERENCE_TIME /*stop*/, double /*rate*/) override {
        return S_OK;
    }

protected:
    /// S_OK if it may be connected now. The caller holds the lock.
    HRESULT check_free(const IPin* other) const;

    Filter& filter_;
    /// Both or neither.
    ComPtr<IPin> peer_;
    MediaType type_;

private:
    PIN_DIRECTION direction_;
};

}  // namespace gobo::dshow
