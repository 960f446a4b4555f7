package gke

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

const stockImageProject = "gke-node-images"

var (
	hyperdiskFamilies = []string{"n4", "n4a", "n4d", "c4", "c4a", "c4d"}
	armFamilies       = []string{"t2a", "c4a", "n4a"}
)

func machineFamily(config object) string {
	family, _, _ := strings.Cut(doc.String(config, "machineType"), "-")
	return family
}

func defaultNodeConfig(config object) {
	diskType, parallelPulls := "pd-balanced", 2
	if slices.Contains(hyperdiskFamilies, machineFamily(config)) {
		diskType = "hyperdisk-balanced"
	}
	if doc.Int(config, "ephemeralStorageLocalSsdConfig.localSsdCount") > 0 {
		parallelPulls = 3
	}
	doc.Default(config, object{
		"machineType":            "e2-medium",
		"diskSizeGb":             cmp.Or(doc.Int(config, "bootDisk.sizeGb"), 100),
		"diskType":               cmp.Or(doc.String(config, "bootDisk.diskType"), diskType),
		"imageType":              imageTypes[0],
		"serviceAccount":         "default",
		"shieldedInstanceConfig": object{"enableIntegrityMonitoring": true},
		"windowsNodeConfig":      object{},

		"kubeletConfig.maxParallelImagePulls": parallelPulls,
		"metadata.disable-legacy-endpoints":   "true",
	})
	completeScopes(config, defaultScopes)
	normaliseNodeConfig(config)
}

// normaliseNodeConfig adds what GKE keeps on a pool whatever an update replaces.
func normaliseNodeConfig(config object) {
	config["imageType"] = strings.ToUpper(doc.String(config, "imageType"))
	mirrorDisk(config)
	normaliseConfidentialNodes(doc.Child(config, "confidentialNodes"))
	doc.Default(config, object{
		"kubeletConfig.insecureKubeletReadonlyPortEnabled": false,
		"kubeletConfig.maxParallelImagePulls":              3, // What a replaced kubeletConfig gets.
	})
	config["effectiveCgroupMode"] = "EFFECTIVE_CGROUP_MODE_V2"
	if doc.String(config, "linuxNodeConfig.cgroupMode") == "CGROUP_MODE_V1" {
		config["effectiveCgroupMode"] = "EFFECTIVE_CGROUP_MODE_V1"
	}

	model := "on-demand"
	if doc.Bool(config, "spot") {
		model = "spot"
	} else if doc.Bool(config, "preemptible") {
		model = "preemptible"
	}
	doc.Set(config, "resourceLabels.goog-gke-node-pool-provisioning-model", model)

	if slices.Contains(armFamilies, machineFamily(config)) && doc.String(config, "taintConfig.architectureTaintBehavior") != "NONE" {
		addTaint(config, "kubernetes.io/arch", "arm64")
	}
	if len(doc.List[object](config, "accelerators")) > 0 {
		addTaint(config, "nvidia.com/gpu", "present")
	}
	if doc.String(config, "sandboxConfig.type") == "GVISOR" {
		addTaint(config, "sandbox.gke.io/runtime", "gvisor")
		doc.Ensure(config, "labels")["sandbox.gke.io/runtime"] = "gvisor"
	}
}

func addTaint(config object, key, value string) {
	taints := doc.List[object](config, "taints")
	if !slices.ContainsFunc(taints, func(taint object) bool { return taint["key"] == key }) {
		doc.Set(config, "taints", slices.Insert(taints, 0, object{"key": key, "value": value, "effect": "NO_SCHEDULE"}))
	}
}

// checkDiskTwins refuses a config or an update whose two forms of the boot disk disagree.
func checkDiskTwins(o object) error {
	size, nestedSize := doc.Int(o, "diskSizeGb"), doc.Int(o, "bootDisk.sizeGb")
	kind, nestedKind := doc.String(o, "diskType"), doc.String(o, "bootDisk.diskType")
	if size != 0 && nestedSize != 0 && size != nestedSize || kind != "" && nestedKind != "" && kind != nestedKind {
		return gapi.Invalid("boot_disk must match disk_size_gb and disk_type when both are set.")
	}
	if size < 0 || nestedSize < 0 {
		return gapi.Invalid("The disk size must not be negative.")
	}
	return nil
}

func mirrorDisk(config object) {
	doc.Set(config, "bootDisk.sizeGb", strconv.Itoa(doc.Int(config, "diskSizeGb")))
	doc.Set(config, "bootDisk.diskType", config["diskType"])
}

// followDiskEdit keeps the two forms of the boot disk equal after a change of either.
func followDiskEdit(before, config object) {
	changed := func(path string) bool {
		return doc.Has(config, path) && !doc.Equal(doc.Get(before, path), doc.Get(config, path))
	}
	if changed("bootDisk.sizeGb") {
		doc.Set(config, "diskSizeGb", doc.Int(config, "bootDisk.sizeGb"))
	}
	if changed("bootDisk.diskType") {
		doc.Set(config, "diskType", doc.Get(config, "bootDisk.diskType"))
	}
	if changed("diskSizeGb") || changed("diskType") {
		mirrorDisk(config)
	}
}

// chooseImage names the stock image for the pool's version and image type.
func chooseImage(pool object) {
	version := strings.NewReplacer("-gke.", "-gke", ".", "").Replace(doc.String(pool, "version"))
	system, _, _ := strings.Cut(strings.ToLower(doc.String(pool, "config.imageType")), "_")
	doc.Set(pool, "config.nodeImageConfig", object{"image": "gke-" + version + "-" + system, "imageProject": stockImageProject})
}

func setPoolVersion(pool object, version string) {
	pool["version"] = version
	if doc.String(pool, "config.nodeImageConfig.imageProject") == stockImageProject {
		chooseImage(pool)
	}
}
