package ack

import (
	"regexp"

	"cloudkube/clusters/tests/emulator/doc"
)

var (
	windowHours = regexp.MustCompile(`^([1-9]|1\d|2[0-4])h$`)
	windowDays  = regexp.MustCompile(`^((Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day(,|$))+$`)
	// windowRule is a weekly rule without an end.
	windowRule = regexp.MustCompile(`^FREQ=WEEKLY(;(INTERVAL|BY[A-Z]+|WKST)=[^;]+)*$`)
)

// checkSettings checks the blocks that CreateCluster and ModifyCluster share.
func checkSettings(body object) error {
	errs := []error{
		oneOf(body, "operation_policy.cluster_auto_upgrade.channel", "patch", "stable", "rapid"),
		matches(body, "maintenance_window.duration", windowHours),
		matches(body, "maintenance_window.weekly_period", windowDays),
		matches(body, "maintenance_window.recurrence", windowRule),
	}
	for _, balancer := range doc.List[object](body, loadBalancers) {
		errs = append(errs, oneOf(balancer, "endpoint_type", "private", "public"))
	}
	return firstError(errs...)
}
