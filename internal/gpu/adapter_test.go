package gpu

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestDevicesAreKnownByTheirNames(t *testing.T) {
	for want, names := range map[Kind][]string{
		Software: {
			"llvmpipe (LLVM 15.0.6, 256 bits)", "softpipe", "D3D12 (Microsoft Basic Render Driver)", "GDI Generic", "Software Rasterizer",
			"ANGLE (Google, Vulkan 1.3.0 (SwiftShader Device (Subzero)))", "zink Vulkan 1.3(llvmpipe (LLVM 17.0.6, 256 bits) (MESA_LLVMPIPE))",
			"virgl (LLVMPIPE (LLVM 15.0.7, 256 bits))", "SWR (LLVM 11.0, 256 bits)", "D3D12 (Microsoft Basic Display Adapter)", "Mesa OffScreen",
			"SVGA3D; build: RELEASE;  LLVM;",
		},
		Integrated: {
			"Mesa Intel(R) UHD Graphics 620 (KBL GT2)", "Mesa Intel(R) Arc(tm) Graphics (MTL)", "Intel(R) Iris(R) Xe Graphics", "Apple M1 (G13G B1)",
			"AMD Radeon Graphics (renoir, LLVM 15.0.6, DRM 3.49, 6.1.0-13-amd64)", "AMD Radeon(TM) RX Vega 10 Graphics", "AMD Radeon 780M Graphics",
			"NVIDIA Tegra Orin (nvgpu)/integrated",
		},
		Discrete: {
			"NVIDIA GeForce RTX 3060 Laptop GPU/PCIe/SSE2", "Tesla T4/PCIe/SSE2", "NV137", "D3D12 (NVIDIA RTX A2000)", "Radeon RX 580 Series",
			"AMD Radeon RX 6700 XT (navi22, LLVM 15.0.6, DRM 3.49, 6.1.0-13-amd64)", "AMD Radeon Pro W6600", "Mesa Intel(R) Arc(tm) A770 Graphics (DG2)",
		},
	} {
		for _, name := range names {
			if got := kindOf(name, busInfo{}); got != want || IsSoftware(name) != (want == Software) {
				t.Errorf("%s is %s, want %s", name, got, want)
			}
		}
	}
}

var (
	intel    = Adapter{Name: "Mesa Intel(R) Graphics (ADL GT2)", bytes: 32 << 30, bus: busInfo{address: "0000:00:02.0", id: "8086:46a6", boot: true}}
	arc      = Adapter{Name: "Mesa Intel(R) Graphics (XYZ)", bus: busInfo{address: "0000:05:00.0", id: "8086:e20b"}}
	geforce  = Adapter{Name: "NVIDIA GeForce RTX 3060/PCIe/SSE2", bytes: 6 << 30, bus: busInfo{address: "0000:01:00.0", id: "10de:2520"}}
	radeon   = Adapter{Name: "AMD Radeon Graphics (gfx1201, LLVM 19.1.7, DRM 3.61)", bytes: 16 << 30, bus: busInfo{address: "0000:03:00.0", id: "1002:7550", ownMemory: true}}
	apu      = Adapter{Name: "AMD Radeon 780M (gfx1103_r1, LLVM 19.1.7, DRM 3.61)", bus: busInfo{address: "0000:c4:00.0", id: "1002:15bf", boot: true}}
	llvmpipe = Adapter{Name: "llvmpipe (LLVM 15.0.6, 256 bits)", bytes: 64 << 30}
)

func TestTheDiscreteGPUComesFirstInAnyBusOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		prime string
		want  []Adapter
	}{
		{"", []Adapter{geforce, intel, llvmpipe}},
		{"", []Adapter{radeon, apu, llvmpipe}},
		{"", []Adapter{arc, intel}},
		{"", []Adapter{radeon, geforce, intel}},
		{"0", []Adapter{intel, geforce, llvmpipe}},
		{"1", []Adapter{geforce, intel, llvmpipe}},
		{"1!", []Adapter{radeon, apu}},
		{"7", []Adapter{radeon, apu, llvmpipe}},
		{"1", []Adapter{intel, llvmpipe}},
		{"1", []Adapter{llvmpipe}},
		{"pci-0000_00_02_0", []Adapter{intel, radeon, geforce}},
		{"10DE:2520", []Adapter{geforce, radeon, intel}},
		{"nonsense", []Adapter{geforce, intel}},
	} {
		for range 10 {
			found := slices.Clone(c.want)
			random.Shuffle(len(found), func(i, j int) { found[i], found[j] = found[j], found[i] })
			if got := rank(found, c.prime); !slices.EqualFunc(got, c.want, func(a, b Adapter) bool { return a.Name == b.Name }) {
				t.Fatalf("with DRI_PRIME=%s the order is %v, want %v", c.prime, got, c.want)
			}
		}
	}
}

func TestAUserChoosesByNumberOrName(t *testing.T) {
	all := rank([]Adapter{llvmpipe, apu, geforce, geforce}, "")
	for choice, want := range map[string]string{
		"": geforce.Name, "2": geforce.Name + " #2", "3": "AMD Radeon 780M", "3060": geforce.Name, "amd": "AMD Radeon 780M",
		"LLVMpipe": "llvmpipe", geforce.Name + " #2": geforce.Name + " #2",
	} {
		if got, err := Choose(all, " "+choice+" "); err != nil || got.Label != want {
			t.Errorf("%q gives %q and %v, want %q", choice, got.Label, err, want)
		}
	}
	for _, choice := range []string{"0", "5", "-1", "intel"} {
		if _, err := Choose(all, choice); !errors.Is(err, ErrNoSuchDevice) || !strings.HasSuffix(err.Error(), "3 for AMD Radeon 780M, or 4 for llvmpipe") {
			t.Errorf("%q gives %v", choice, err)
		}
	}
}

func TestTheBusIsReadFromSysfs(t *testing.T) {
	sys := fstest.MapFS{
		"class/drm/card1/device/uevent":               {Data: []byte("DRIVER=amdgpu\nPCI_ID=1002:73DF\nPCI_SLOT_NAME=0000:03:00.0\n")},
		"class/drm/card1/device/boot_vga":             {Data: []byte("1\n")},
		"class/drm/card1/device/mem_info_vram_vendor": {Data: []byte("samsung\n")},
		"class/drm/card2/device/mem_info_vram_vendor": {Data: []byte("unknown\n")},
	}
	for file, want := range map[string]busInfo{"/dev/dri/card1": {"0000:03:00.0", "1002:73df", true, true}, "/dev/dri/card2": {}, "/dev/dri/card3": {}} {
		if got := readBus(sys, file); got != want {
			t.Errorf("%s gives %+v", file, got)
		}
	}
}
