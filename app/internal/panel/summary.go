package panel

import (
	"strconv"

	"github.com/gully/gully/app/internal/widget/control"
	"github.com/gully/gully/sim"
)

// EnabledKey is that of the switch in a card's heading.
const EnabledKey = "enabled"

// ChangedValues lists those of a section that are not its defaults, for a folded card.
func ChangedValues(recipe *sim.Recipe, section sim.Section) (parts []string) {
	for _, param := range section.Params {
		text := recipe.Get(section.Name + "." + param.Key)
		if param.Key == EnabledKey || text == param.DefaultText() {
			continue
		}
		if value, err := strconv.ParseFloat(text, 64); err == nil {
			text = control.Number(value)
		} else if param.Switch {
			text = map[string]string{"true": "on", "false": "off"}[text]
		}
		parts = append(parts, param.Label+" "+text)
	}
	return parts
}
