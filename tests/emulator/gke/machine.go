package gke

import (
	"cmp"
	"strconv"
	"strings"

	"cloudkube/clusters/tests/emulator/doc"
)

var (
	hyperdiskFamilies = []string{"n4", "n4a", "n4d", "c4", "c4a", "c4d"}
	armFamilies       = []string{"t2a", "c4a", "n4a"}

	// builtInGPUs and builtInTPUs name the accelerator that comes with a family.
	builtInGPUs = map[string]string{"a2": "nvidia-tesla-a100", "a3": "nvidia-h100-80gb", "a4": "nvidia-b200", "g2": "nvidia-l4"}
	builtInTPUs = map[string]string{
		"ct4p": "tpu-v4-podslice", "ct5lp": "tpu-v5-lite-podslice", "ct5p": "tpu-v5p-slice", "ct6e": "tpu-v6e-slice", "tpu7x": "tpu7x",
	}

	// c3SSDs is the number of local SSDs by vCPUs.
	c3SSDs = map[int]int{4: 1, 8: 2, 22: 4, 44: 8, 88: 16, 176: 32}
	// gigabytesPerCPU is by the second word of a machine type. Other kinds have 4.
	gigabytesPerCPU = map[string]int{"highcpu": 1, "highmem": 8, "micro": 1, "small": 1, "medium": 2}
)

// machineWord returns a part of a name such as n2-standard-4, or "".
func machineWord(config object, i int) string {
	if words := strings.Split(doc.String(config, "machineType"), "-"); i < len(words) {
		return words[i]
	}
	return ""
}

func machineFamily(config object) string { return machineWord(config, 0) }

// vCPUs takes a machine type whose name has no number for one with 2.
func vCPUs(config object) int {
	n, _ := strconv.Atoi(machineWord(config, 2))
	return cmp.Or(n, 2)
}

// nodeResource returns how much one node has of a resource that auto-provisioning limits.
func nodeResource(config object, resource string) int {
	switch resource {
	case "cpu":
		return vCPUs(config)
	case "memory":
		return vCPUs(config) * cmp.Or(gigabytesPerCPU[machineWord(config, 1)], 4)
	}
	count := 0
	for _, accelerator := range doc.List[object](config, "accelerators") {
		if accelerator["acceleratorType"] == resource {
			count += doc.Int(accelerator, "acceleratorCount")
		}
	}
	return count
}

// bundledSSDs is the number of local SSDs that a machine type dictates, or 0. Only C3's are exact.
func bundledSSDs(config object) int {
	switch {
	case !strings.HasSuffix(doc.String(config, "machineType"), "lssd"):
		return 0
	case machineFamily(config) == "c3" && c3SSDs[vCPUs(config)] > 0:
		return c3SSDs[vCPUs(config)]
	default:
		return max(1, vCPUs(config)/8)
	}
}

func hasGPUs(config object) bool {
	return len(doc.List[object](config, "accelerators")) > 0 || builtInGPUs[machineFamily(config)] != ""
}

func hasTPUs(config object) bool { return builtInTPUs[machineFamily(config)] != "" }

func acceleratorType(config object) string {
	if accelerators := doc.List[object](config, "accelerators"); len(accelerators) > 0 {
		return doc.String(accelerators[0], "acceleratorType")
	}
	return cmp.Or(builtInGPUs[machineFamily(config)], builtInTPUs[machineFamily(config)])
}
