package recipe

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/gully/gully/internal/importing"
	"github.com/gully/gully/sim/internal/param"
)

// TOML returns the recipe in the newest version of the format.
func (r *Recipe) TOML() []byte {
	out := fmt.Appendf(nil, "version = %d\n", version)
	out = r.preset.appendTOML(out)
	if r.file != "" || r.reading != (importing.Options{}) {
		out = fmt.Appendf(out, "\n[source]\nfile = %s\n", quote(r.file))
	}
	for _, setting := range importing.Settings {
		if value := setting.Get(r.reading); value != "" {
			out = fmt.Appendf(out, "%s = %s\n", setting.Key, quote(value))
		}
	}
	for _, s := range r.sections {
		var lines []string
		switch {
		case s.optional && s.IsDefault():
			continue
		case s.Grouped:
			lines = []string{"[[stage.stage]]", "name = " + quote(s.Name)}
		case s.IsStage():
			lines = []string{"[[stage]]", "name = " + quote(s.Name)}
		default:
			lines = []string{"[" + s.Name + "]"}
		}
		if s.Process != nil {
			lines = append(lines, "process = "+quote(s.Process.Name))
		}
		if s.File != "" {
			lines = append(lines, "file = "+quote(s.File))
		}
		for _, p := range s.Params {
			text := s.Values.Text(p)
			if _, err := strconv.ParseFloat(text, 64); err != nil && !p.Switch {
				text = quote(text)
			}
			lines = append(lines, p.Key+" = "+text)
		}
		newline := "\n"
		if s.Grouped {
			newline += "  "
		}
		out = append(out, newline+strings.Join(lines, newline)+"\n"...)
	}
	for _, c := range r.controls {
		out = c.appendTOML(out)
	}
	return out
}

func (p preset) appendTOML(out []byte) []byte {
	if p == (preset{}) {
		return out
	}
	return fmt.Appendf(out, "\n[preset]\nname = %s\nhelp = %s\npalette = %s\n",
		quote(p.name), quote(p.help), quote(p.palette))
}

func (c control) appendTOML(out []byte) []byte {
	out = fmt.Appendf(out, "\n[[control]]\nkey = %s\nlabel = %s\nhelp = %s\n",
		quote(c.key), quote(c.label), quote(c.help))
	if len(c.span) > 0 {
		low, high := c.span.Text(param.Param{Key: "min"}), c.span.Text(param.Param{Key: "max"})
		out = fmt.Appendf(out, "min = %s\nmax = %s\n", low, high)
	}
	return out
}

// quote returns a TOML string, whose escapes are not quite Go's.
func quote(text string) string {
	line, err := toml.Marshal(map[string]string{"k": text})
	if err != nil {
		panic(err) // any string can be written
	}
	return string(bytes.TrimSpace(bytes.TrimPrefix(line, []byte("k = "))))
}
