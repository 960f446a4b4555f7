package ack

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/schema"
)

func isProSpec(spec string) bool {
	return spec == firstPro || strings.HasPrefix(spec, "ack.pro.") && strings.HasSuffix(spec, "xlarge")
}

func isWeekday(name string) bool {
	return lo.SomeBy(lo.Range(7), func(day int) bool { return strings.EqualFold(strings.TrimSpace(name), time.Weekday(day).String()) })
}

// valueRules hold the values that Alibaba's reference allows.
var valueRules = []struct {
	path, rule string
	allows     func(value string) bool
}{
	{"cluster_spec", basicSpec + ", " + firstPro + " or a larger size such as ack.pro.xlarge", func(spec string) bool { return spec == basicSpec || isProSpec(spec) }},
	{"maintenance_window.weekly_period", "days such as Monday,Thursday", func(days string) bool { return lo.EveryBy(strings.Split(days, ","), isWeekday) }},
	{"maintenance_window.duration", "from 1h to 24h", func(text string) bool {
		length, err := time.ParseDuration(text)
		return err != nil || length >= time.Hour && length <= 24*time.Hour // a bare number of hours is for ACK to judge
	}},
	{"operation_policy.cluster_auto_upgrade.channel", "patch, stable or rapid", func(channel string) bool {
		return slices.Contains([]string{"patch", "stable", "rapid"}, strings.ToLower(channel))
	}},
	{logDaysPath, "a number of days from 1 to 3000", isLogDays},
}

func isLogDays(text string) bool {
	days, err := strconv.Atoi(text)
	return err == nil && days >= 1 && days <= 3000
}

// checkClusterValues refuses new values in a write's body that ACK would, perhaps only after earlier steps. live is nil for a creation.
func checkClusterValues(body, live jsondoc.Object) error {
	var errs []error
	for _, r := range valueRules {
		if value := jsondoc.GetAs[string](body, r.path); value != "" && value != jsondoc.Get(live, r.path) && !r.allows(value) {
			errs = append(errs, schema.OptionErrorf(r.path, "must be %s, not %.80q", r.rule, value))
		}
	}
	return errors.Join(errs...)
}
