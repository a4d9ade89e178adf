#include "camera_filter.hpp"

#include <algorithm>

#include "streaming_thread.hpp"

namespace gobo::vcam {
namespace {

using dshow::ComPtr;
using dshow::Filter;
using dshow::give;
using dshow::MediaType;
using dshow::return_interface;

class CapturePin final : public dshow::Pin, public IAMStreamConfig, public IKsPropertySet {
public:
    explicit CapturePin(Filter& filter) : Pin(filter, PINDIR_OUTPUT) {}

    HRESULT change_state(FILTER_STATE next, REFERENCE_TIME start) {
        streaming_.reset();
        if (!peer_) return S_OK;
        if (next == State_Stopped) {
            allocator_->Decommit();
            return S_OK;
        }
        if (const HRESULT result = allocator_->Commit(); FAILED(result) || next == State_Paused)
            return result;
        return streaming_.emplace(channel_, StreamingThread::Job{*mode_of(*type_), peer_, input_, allocator_,
                                                                 filter_.clock(), start})
                   ? S_OK
                   : E_OUTOFMEMORY;
    }

    /// Once a program has set a format, that is the only one.
    ULONG type_count() override {
        const Filter::Lock hold(filter_);
        return chosen_ ? 1 : modes_.count();
    }

    AM_MEDIA_TYPE* new_type(ULONG index) override {
        const Filter::Lock hold(filter_);
        return new_type_of(chosen_.value_or(modes_[index]));
    }

    STDMETHODIMP_(ULONG) AddRef() override { return Pin::AddRef(); }
    STDMETHODIMP_(ULONG) Release() override { return Pin::Release(); }

    STDMETHODIMP QueryInterface(REFIID id, void** result) override {
        if (id == IID_IAMStreamConfig) return return_interface<IAMStreamConfig>(this, result);
        if (id == IID_IKsPropertySet) return return_interface<IKsPropertySet>(this, result);
        return return_interface<IPin>(id == IID_IUnknown || id == IID_IPin ? this : nullptr, result);
    }

    STDMETHODIMP QueryAccept(const AM_MEDIA_TYPE* type) override {
        if (type == nullptr) return E_POINTER;
        const Filter::Lock hold(filter_);
        const std::optional<Mode> mode = mode_of(*type);
        // A yes while it is connected would let the other pin change the format in mid-stream.
        return mode && (!type_ || mode->request == mode_of(*type_)->request) ? S_OK : S_FALSE;
    }

    /// A type that is not whole only narrows the choice.
    STDMETHODIMP Connect(IPin* receiver, const AM_MEDIA_TYPE* wanted) override {
        const Filter::Lock hold(filter_);
        if (const HRESULT result = check_free(receiver); FAILED(result)) return result;
        if (wanted != nullptr && wanted->pbFormat != nullptr) {
            const std::optional<Mode> mode = mode_of(*wanted);
            return mode ? propose(receiver, MediaType(new_type_of(*mode))) : VFW_E_TYPE_NOT_ACCEPTED;
        }
        const AM_MEDIA_TYPE pattern = wanted != nullptr ? *wanted : AM_MEDIA_TYPE{};
        const auto suits = [](const GUID& part, const GUID& own) { return part == GUID_NULL || part == own; };
        for (ULONG index = 0; index < type_count(); ++index) {
            MediaType type(new_type(index));
            if (type && suits(pattern.majortype, type->majortype) && suits(pattern.subtype, type->subtype) &&
                suits(pattern.formattype, type->formattype) &&
                SUCCEEDED(propose(receiver, std::move(type)))) {
                return S_OK;
            }
        }
        return VFW_E_NO_ACCEPTABLE_TYPES;
    }

    STDMETHODIMP Disconnect() override {
        const Filter::Lock hold(filter_);
        const HRESULT result = Pin::Disconnect();
        if (FAILED(result)) return result;
        input_.Reset();
        allocator_.Reset();
        return result;
    }

    STDMETHODIMP SetFormat(AM_MEDIA_TYPE* type) override {
        const Filter::Lock hold(filter_);
        if (filter_.state() != State_Stopped) return VFW_E_NOT_STOPPED;
        const std::optional<Mode> mode = type != nullptr ? mode_of(*type) : std::nullopt;
        if (type != nullptr && (!mode || (peer_ && peer_->QueryAccept(type) != S_OK)))
            return VFW_E_INVALIDMEDIATYPE;
        chosen_ = mode;
        return peer_ && filter_.graph() != nullptr ? filter_.graph()->Reconnect(this) : S_OK;
    }

    STDMETHODIMP GetFormat(AM_MEDIA_TYPE** result) override {
        if (result == nullptr) return E_POINTER;
        const Filter::Lock hold(filter_);
        *result = type_ ? dshow::new_media_type(*type_) : new_type(0);
        return *result != nullptr ? S_OK : E_OUTOFMEMORY;
    }

    STDMETHODIMP GetNumberOfCapabilities(int* count, int* size) override {
        if (FAILED(give(static_cast<int>(modes_.count()), count))) return E_POINTER;
        return give<int>(sizeof(VIDEO_STREAM_CONFIG_CAPS), size);
    }

    STDMETHODIMP GetStreamCaps(int index, AM_MEDIA_TYPE** type, BYTE* capabilities) override {
        if (type == nullptr || capabilities == nullptr) return E_POINTER;
        if (index < 0) return E_INVALIDARG;
        if (static_cast<ULONG>(index) >= modes_.count()) return S_FALSE;
        *reinterpret_cast<VIDEO_STREAM_CONFIG_CAPS*>(capabilities) = capabilities_of(modes_[index]);
        *type = new_type_of(modes_[index]);
        return *type != nullptr ? S_OK : E_OUTOFMEMORY;
    }

    // The one property is the pin's category, by which programs know a camera.

    STDMETHODIMP QuerySupported(REFGUID set, DWORD property, DWORD* support) override {
        if (set != AMPROPSETID_Pin) return E_PROP_SET_UNSUPPORTED;
        if (property != AMPROPERTY_PIN_CATEGORY) return E_PROP_ID_UNSUPPORTED;
        give<DWORD>(KSPROPERTY_SUPPORT_GET, support);
        return S_OK;
    }

    STDMETHODIMP Get(REFGUID set, DWORD property, void* /*instance*/, DWORD /*instance_size*/, void* value,
                     DWORD room, DWORD* size) override {
        if (const HRESULT result = QuerySupported(set, property, nullptr); FAILED(result)) return result;
        const HRESULT sized = give<DWORD>(sizeof(GUID), size);
        if (value == nullptr) return sized;
        return room < sizeof(GUID) ? E_UNEXPECTED : give(PIN_CATEGORY_CAPTURE, static_cast<GUID*>(value));
    }

    STDMETHODIMP Set(REFGUID /*set*/, DWORD /*property*/, void* /*instance*/, DWORD /*instance_size*/,
                     void* /*value*/, DWORD /*size*/) override {
        return E_NOTIMPL;
    }

private:
    HRESULT propose(IPin* receiver, MediaType type) {
        if (!type) return E_OUTOFMEMORY;
        // The other pin may ask for both before it answers.
        peer_ = receiver;
        type_ = std::move(type);
        HRESULT result = receiver->ReceiveConnection(this, type_.get());
        if (SUCCEEDED(result)) {
            result = agree_on_buffers();
            if (FAILED(result)) receiver->Disconnect();
        }
        if (FAILED(result)) Disconnect();
        return result;
    }

    /// Always plain memory: a renderer's own buffers would have rows of its own length.
    HRESULT agree_on_buffers() {
        HRESULT result = peer_->QueryInterface(IID_IMemInputPin, &input_);
        if (SUCCEEDED(result))
            result = CoCreateInstance(CLSID_MemoryAllocator, nullptr, CLSCTX_INPROC_SERVER, IID_IMemAllocator,
                                      &allocator_);
        if (FAILED(result)) return result;
        ALLOCATOR_PROPERTIES wanted{};
        ALLOCATOR_PROPERTIES granted{};
        if (FAILED(input_->GetAllocatorRequirements(&wanted))) wanted = {};
        wanted = {std::max<LONG>(wanted.cBuffers, 4), std::max<LONG>(wanted.cbBuffer, type_->lSampleSize),
                  std::max<LONG>(wanted.cbAlign, 1), wanted.cbPrefix};
        result = allocator_->SetProperties(&wanted, &granted);
        return FAILED(result) ? result : input_->NotifyAllocator(allocator_.Get(), FALSE);
    }

    Channel channel_;
    Modes modes_{channel_};
    std::optional<Mode> chosen_;
    ComPtr<IMemInputPin> input_;
    ComPtr<IMemAllocator> allocator_;
    std::optional<StreamingThread> streaming_;
};

class CameraFilter final : public Filter, public IAMFilterMiscFlags {
public:
    CameraFilter() : Filter(camera_id) {}

    dshow::Pin& pin() override { return pin_; }

    STDMETHODIMP_(ULONG) AddRef() override { return Filter::AddRef(); }
    STDMETHODIMP_(ULONG) Release() override { return Filter::Release(); }

    STDMETHODIMP QueryInterface(REFIID id, void** result) override {
        if (id == IID_IAMFilterMiscFlags) return return_interface<IAMFilterMiscFlags>(this, result);
        return Filter::QueryInterface(id, result);
    }

    STDMETHODIMP_(ULONG) GetMiscFlags() override { return AM_FILTER_MISC_FLAGS_IS_SOURCE; }

private:
    HRESULT change_state(FILTER_STATE next, REFERENCE_TIME start) override {
        return pin_.change_state(next, start);
    }

    CapturePin pin_{*this};
};

}  // namespace

HRESULT make_camera_filter(REFIID id, void** result) {
    auto* filter = new CameraFilter;
    if (filter == nullptr) return E_OUTOFMEMORY;
    const HRESULT found = filter->QueryInterface(id, result);
    filter->Release();
    return found;
}

}  // namespace gobo::vcam
