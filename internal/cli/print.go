package cli

import (
	"encoding/json"
	"fmt"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/spf13/cobra"
)

// isControl reports a character that a terminal may obey, and not show. A stranger's file can have them in any name.
func isControl(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if isControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// note writes each text to standard error as one line.
func note(c *cobra.Command, texts ...string) {
	for _, text := range texts {
		c.PrintErrln("gully:", printable(text))
	}
}

// printTable writes rows to standard output, with their columns lined up. run reports a failure to write.
func printTable(c *cobra.Command, rows [][]string) {
	table := tabwriter.NewWriter(c.OutOrStdout(), 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, text := range row {
			cells[i] = printable(text)
		}
		_, _ = fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	_ = table.Flush()
}

// printJSON writes one line to standard output. It escapes more than JSON asks for, so that the line is safe to show.
func printJSON(c *cobra.Command, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	var line strings.Builder
	for _, r := range string(text) {
		if isControl(r) {
			fmt.Fprintf(&line, `\u%04x`, r)
		} else {
			line.WriteRune(r)
		}
	}
	c.Println(line.String())
	return nil
}
