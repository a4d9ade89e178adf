#include "win32.hpp"
// The keys and ids of the headers below are in no library of MinGW's.
#include <initguid.h>
//
#include <audioclient.h>
#include <mmdeviceapi.h>

#include "audio_devices.hpp"
#include "fail.hpp"

namespace gobo {
namespace {

using win32::check;
using win32::ComPtr;

ComPtr<IMMDeviceEnumerator> device_enumerator() {
    return win32::create<IMMDeviceEnumerator>(__uuidof(MMDeviceEnumerator), "look for sound devices");
}

std::string id_of(IMMDevice& device) {
    wchar_t* text = nullptr;
    check(device.GetId(&text), "identify a sound device");
    const win32::Owner<wchar_t*, CoTaskMemFree> owner(text);
    return win32::narrow(text);
}

/// Empty if there is none.
std::string default_id(IMMDeviceEnumerator& devices, EDataFlow flow) {
    ComPtr<IMMDevice> device;
    return SUCCEEDED(devices.GetDefaultAudioEndpoint(flow, eConsole, &device)) ? id_of(*device.Get()) : "";
}

std::string name_of(IMMDevice& device) {
    // PKEY_Device_FriendlyName
    constexpr PROPERTYKEY key{{0xa45c254e, 0xdf1c, 0x4efd, {0x80, 0x20, 0x67, 0xd1, 0x46, 0xa8, 0x50, 0xe0}},
                              14};
    ComPtr<IPropertyStore> properties;
    PROPVARIANT value{};
    if (SUCCEEDED(device.OpenPropertyStore(STGM_READ, &properties))) properties->GetValue(key, &value);
    std::string name = value.vt == VT_LPWSTR ? win32::narrow(value.pwszVal) : id_of(device);
    PropVariantClear(&value);
    return name;
}

ComPtr<IAudioClient> open_client(IMMDeviceEnumerator& devices, const std::string& id, bool is_loopback,
                                 HANDLE ready) {
    ComPtr<IMMDevice> device;
    ComPtr<IAudioClient> client;
    if (id.empty() || FAILED(devices.GetDevice(win32::wide(id).c_str(), &device)) ||
        FAILED(device->Activate(__uuidof(IAudioClient), CLSCTX_INPROC_SERVER, nullptr, &client)))
        fail("{}", is_loopback ? "there is no sound output to listen to" : "it is not there");
    constexpr WORD frame_bytes = capture_channels * sizeof(float);
    const WAVEFORMATEX format{WAVE_FORMAT_IEEE_FLOAT,     capture_channels, capture_rate,
                              capture_rate * frame_bytes, frame_bytes,      32};
    // AUTOCONVERTPCM and SRC_DEFAULT_QUALITY, which MinGW's header lacks.
    constexpr DWORD converts = 0x80000000 | 0x08000000;
    constexpr REFERENCE_TIME buffer = 2'000'000;
    const DWORD flags =
        converts | AUDCLNT_STREAMFLAGS_EVENTCALLBACK | (is_loopback ? AUDCLNT_STREAMFLAGS_LOOPBACK : 0);
    const HRESULT opened = client->Initialize(AUDCLNT_SHAREMODE_SHARED, flags, buffer, 0, &format, nullptr);
    if (opened == E_ACCESSDENIED)
        fail("Windows has refused it; allow that under Settings, Privacy, Microphone");
    check(opened, "open it");
    check(client->SetEventHandle(ready), "open it");
    return client;
}

void read_blocks(IAudioCaptureClient& capture, const std::function<void(std::span<const float>)>& take) {
    while (true) {
        BYTE* data = nullptr;
        UINT32 frames = 0;
        DWORD flags = 0;
        if (FAILED(capture.GetBuffer(&data, &frames, &flags, nullptr, nullptr))) fail("it is not there");
        if (frames == 0) return;
        const std::size_t count = std::size_t{frames} * capture_channels;
        (flags & AUDCLNT_BUFFERFLAGS_SILENT) != 0 ? take(std::vector<float>(count))
                                                  : take({reinterpret_cast<const float*>(data), count});
        capture.ReleaseBuffer(frames);
    }
}

}  // namespace

std::vector<Microphone> list_microphones() {
    const win32::Apartment apartment;
    const ComPtr<IMMDeviceEnumerator> devices = device_enumerator();
    ComPtr<IMMDeviceCollection> listed;
    check(devices->EnumAudioEndpoints(eCapture, DEVICE_STATE_ACTIVE, &listed), "list the microphones");
    const std::string usual = default_id(*devices.Get(), eCapture);
    std::vector<Microphone> microphones;
    ComPtr<IMMDevice> device;
    for (UINT i = 0; SUCCEEDED(listed->Item(i, device.ReleaseAndGetAddressOf())); ++i)
        microphones.push_back({name_of(*device.Get()), id_of(*device.Get()), id_of(*device.Get()) == usual});
    return microphones;
}

void capture_audio(const std::optional<std::string>& microphone, const StopFlag& stop,
                   const std::function<void(std::span<const float>)>& take) {
    const win32::Apartment apartment;
    const ComPtr<IMMDeviceEnumerator> devices = device_enumerator();
    const auto wanted = [&] { return microphone ? *microphone : default_id(*devices.Get(), eRender); };
    const std::string id = wanted();
    const win32::Handle ready(CreateEventW(nullptr, FALSE, FALSE, nullptr));
    const ComPtr<IAudioClient> client = open_client(*devices.Get(), id, !microphone, ready.get());
    ComPtr<IAudioCaptureClient> capture;
    check(client->GetService(IID_PPV_ARGS(&capture)), "open it");
    check(client->Start(), "start it");
    take({});
    // An output that plays nothing gives no blocks at all.
    for (Clock::time_point next_look; !stop;) {
        WaitForSingleObject(ready.get(), poll_interval.count());
        read_blocks(*capture.Get(), take);
        if (Clock::now() < next_look) continue;
        if (wanted() != id) return;
        next_look = Clock::now() + std::chrono::seconds(1);
    }
}

}  // namespace gobo
