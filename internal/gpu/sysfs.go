package gpu

import (
	"io/fs"
	"path"
	"strings"
)

// readBus looks a device file such as /dev/dri/card1 up in sys, which is Linux's /sys.
func readBus(sys fs.FS, deviceFile string) (facts busInfo) {
	read := func(name string) string {
		// Most devices lack some of the files.
		text, _ := fs.ReadFile(sys, path.Join("class/drm", path.Base(deviceFile), "device", name))
		return strings.TrimSpace(string(text))
	}
	for line := range strings.Lines(read("uevent")) {
		switch key, value, _ := strings.Cut(strings.ToLower(strings.TrimSpace(line)), "="); key {
		case "pci_slot_name":
			facts.address = value
		case "pci_id":
			facts.id = value
		}
	}
	maker := read("mem_info_vram_vendor")
	facts.ownMemory = maker != "" && maker != "unknown"
	facts.boot = read("boot_vga") == "1"
	return facts
}
