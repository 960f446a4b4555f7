package gke

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"cloudkube/clusters/internal/jsondoc"
)

const (
	autoprovisioningPath = "autoscaling.enableNodeAutoprovisioning"
	limitsPath           = "autoscaling.resourceLimits"
)

// exceededLimits describes the new auto-provisioning limits that the running nodes may be above. Only autoscaled pools give way to them.
func exceededLimits(ctx context.Context, nodes *census, live, after jsondoc.Object) string {
	if !jsondoc.GetAs[bool](after, autoprovisioningPath) {
		return ""
	}
	var effects []string
	for _, limit := range jsondoc.Objects(jsondoc.Get(after, limitsPath)) {
		resource, maximum := jsondoc.Text(limit["resourceType"]), integer(limit["maximum"])
		old := jsondoc.Find(jsondoc.Objects(jsondoc.Get(live, limitsPath)), "resourceType", resource)
		if jsondoc.GetAs[bool](live, autoprovisioningPath) && old != nil && maximum >= integer(old["maximum"]) {
			continue
		}
		switch used, known, scaled := usage(ctx, nodes, live, resource); {
		case len(scaled) == 0:
		case !known:
			effects = append(effects, fmt.Sprintf("may remove nodes of %s, since the %s in use cannot be counted", namePools(scaled), resource))
		case used > maximum:
			effects = append(effects, fmt.Sprintf("removes nodes of %s, since up to %d of %s is in use", namePools(scaled), used, resource))
		}
	}
	return strings.Join(effects, "; ")
}

// usage adds up a resource over all pools, and names the autoscaled ones that have some of it.
func usage(ctx context.Context, nodes *census, live jsondoc.Object, resource string) (used int, known bool, scaled []string) {
	known = true
	for _, pool := range poolsOf(live) {
		each, sized := perNode(jsondoc.AsObject(pool["config"]), resource)
		if sized && each == 0 || !nodes.hasNodes(ctx, pool) {
			continue
		}
		sizes, counted := nodes.of(ctx, pool)
		used, known = used+each*sizes.total(), known && sized && counted
		if jsondoc.GetAs[bool](pool, "autoscaling.enabled") {
			scaled = append(scaled, jsondoc.Text(pool["name"]))
		}
	}
	return used, known, scaled
}

var (
	predefinedType = regexp.MustCompile(`^[cent]\d[a-z]?-(highcpu|standard|highmem)-(\d+)(-lssd)?$`)
	customType     = regexp.MustCompile(`custom-(\d+)-(\d+)(-ext)?$`)
	// gigabytesPerCPU is the most that a class has in any of the families that predefinedType matches.
	gigabytesPerCPU = map[string]int{"highcpu": 2, "standard": 4, "highmem": 8}
	// sharedCoreMemory is in gigabytes. Each of these types has two CPUs.
	sharedCoreMemory = map[string]int{"e2-micro": 1, "e2-small": 2, "e2-medium": 4}
)

// perNode returns the most that a node has of cpu, memory or a type of GPU. It reports false where the machine type's name does not tell.
func perNode(config jsondoc.Object, resource string) (int, bool) {
	if resource != "cpu" && resource != "memory" {
		return integer(jsondoc.Find(jsondoc.Objects(config["accelerators"]), "acceleratorType", resource)["acceleratorCount"]), true
	}
	machine := jsondoc.Text(config["machineType"])
	cpus, memory := 2, sharedCoreMemory[machine]
	if match := predefinedType.FindStringSubmatch(machine); match != nil {
		cpus, _ = strconv.Atoi(match[2])
		memory = cpus * gigabytesPerCPU[match[1]]
	} else if match := customType.FindStringSubmatch(machine); match != nil {
		cpus, _ = strconv.Atoi(match[1])
		megabytes, _ := strconv.Atoi(match[2])
		memory = (megabytes + 1023) / 1024
	}
	return lo.Ternary(resource == "cpu", cpus, memory), memory > 0
}
