#include "sample_sink.hpp"

#include <algorithm>

namespace gobo::dshow {
namespace {

class InputPin final : public Pin, public IMemInputPin {
public:
    InputPin(Filter& filter, std::shared_ptr<SampleSlot> slot)
        : Pin(filter, PINDIR_INPUT), slot_(std::move(slot)) {}

    STDMETHODIMP_(ULONG) AddRef() override { return Pin::AddRef(); }
    STDMETHODIMP_(ULONG) Release() override { return Pin::Release(); }

    STDMETHODIMP QueryInterface(REFIID id, void** result) override {
        if (id == IID_IMemInputPin) return return_interface<IMemInputPin>(this, result);
        return return_interface<IPin>(id == IID_IUnknown || id == IID_IPin ? this : nullptr, result);
    }

    STDMETHODIMP QueryAccept(const AM_MEDIA_TYPE* type) override {
        return type != nullptr && layout_of(*type) ? S_OK : S_FALSE;
    }

    STDMETHODIMP ReceiveConnection(IPin* sender, const AM_MEDIA_TYPE* type) override {
        const Filter::Lock hold(filter_);
        if (const HRESULT result = check_free(sender); FAILED(result)) return result;
        if (QueryAccept(type) != S_OK) return VFW_E_TYPE_NOT_ACCEPTED;
        type_.reset(new_media_type(*type));
        if (!type_) return E_OUTOFMEMORY;
        peer_ = sender;
        layout_ = layout_of(*type);
        return S_OK;
    }

    // The camera brings its own buffers.
    STDMETHODIMP GetAllocator(IMemAllocator** /*result*/) override { return VFW_E_NO_ALLOCATOR; }
    STDMETHODIMP NotifyAllocator(IMemAllocator* /*allocator*/, BOOL /*read_only*/) override { return S_OK; }
    STDMETHODIMP GetAllocatorRequirements(ALLOCATOR_PROPERTIES* /*result*/) override { return E_NOTIMPL; }
    STDMETHODIMP ReceiveCanBlock() override { return S_FALSE; }

    STDMETHODIMP Receive(IMediaSample* sample) override try {
        if (AM_MEDIA_TYPE* changed = nullptr; sample->GetMediaType(&changed) == S_OK && changed != nullptr)
            layout_ = layout_of(*MediaType(changed));
        BYTE* bytes = nullptr;
        const LONG length = sample->GetActualDataLength();
        if (layout_ && length > 0 && SUCCEEDED(sample->GetPointer(&bytes)))
            slot_->put(*layout_, {bytes, bytes + length});
        return S_OK;
    } catch (const std::bad_alloc&) {
        return E_OUTOFMEMORY;
    }

    STDMETHODIMP ReceiveMultiple(IMediaSample** samples, LONG count, LONG* done) override {
        for (*done = 0; *done < count; ++*done) Receive(samples[*done]);
        return S_OK;
    }

private:
    std::shared_ptr<SampleSlot> slot_;
    std::optional<SampleLayout> layout_;
};

class SampleSink final : public Filter {
public:
    explicit SampleSink(std::shared_ptr<SampleSlot> slot) : Filter(GUID_NULL), pin_(*this, std::move(slot)) {}

    Pin& pin() override { return pin_; }

private:
    InputPin pin_;
};

}  // namespace

void SampleSlot::put(const SampleLayout& layout, std::span<const std::uint8_t> bytes) {
    const std::scoped_lock lock(mutex_);
    const std::size_t stride = layout.format.stride;
    const std::size_t rows = layout.format.size.height;
    sample_.format = layout.format;
    if (layout.is_bottom_up && bytes.size() >= stride * rows) {
        sample_.bytes.resize(stride * rows);
        for (std::size_t y = 0; y < rows; ++y)
            std::copy_n(&bytes[(rows - 1 - y) * stride], stride, &sample_.bytes[y * stride]);
    } else {
        sample_.bytes.assign(bytes.begin(), bytes.end());
    }
    if (std::exchange(is_full_, true)) ++overwritten_;
    filled_.notify_one();
}

bool SampleSlot::take(Sample& sample, std::chrono::milliseconds timeout) {
    std::unique_lock lock(mutex_);
    if (!filled_.wait_for(lock, timeout, [&] { return is_full_; })) return false;
    std::swap(sample, sample_);
    is_full_ = false;
    return true;
}

ComPtr<Filter> make_sample_sink(std::shared_ptr<SampleSlot> slot) {
    ComPtr<Filter> sink;
    *sink.GetAddressOf() = new SampleSink(std::move(slot));
    if (!sink) throw std::bad_alloc();
    return sink;
}

}  // namespace gobo::dshow
