package raw

import "io"

// Write stores rows of that many bytes, which fill supplies. Row 0 is the northern one.
func Write(w io.Writer, rows, rowBytes int, southFirst bool, fill func(y int, row []byte)) error {
	row := make([]byte, rowBytes)
	for y := range rows {
		if southFirst {
			y = rows - 1 - y
		}
		fill(y, row)
		if _, err := w.Write(row); err != nil {
			return err
		}
	}
	return nil
}
