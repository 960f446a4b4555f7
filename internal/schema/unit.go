package schema

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"cloudkube/clusters/internal/jsondoc"
)

// units holds the values of the struct tag unit.
var units = map[string]time.Duration{"seconds": time.Second, "minutes": time.Minute}

// inUnit reads an option that counts seconds or minutes, as a number or as a duration such as 1h30m.
func (f *Field) inUnit(given any) (any, error) {
	name, source := f.Tag.Get("unit"), strings.TrimSpace(jsondoc.Text(given))
	if _, err := strconv.ParseFloat(source, 64); err == nil {
		return f.numeric(given)
	}
	length, err := time.ParseDuration(source)
	if err != nil || length%units[name] != 0 {
		return nil, fmt.Errorf("needs a whole number of %s, or a duration such as 1h30m, not %s", name, describe(given))
	}
	return f.numeric(int64(length / units[name]))
}
