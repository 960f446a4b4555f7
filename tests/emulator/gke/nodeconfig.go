package gke

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"cloudkube/clusters/tests/emulator/doc"
	"cloudkube/clusters/tests/emulator/gapi"
)

const (
	stockImageProject = "gke-node-images"
	// provisionedDisk is the one disk type that takes IOPS and throughput.
	provisionedDisk = "hyperdisk-balanced"
)

func defaultNodeConfig(config object) {
	diskType, parallelPulls := "pd-balanced", 2
	if slices.Contains(hyperdiskFamilies, machineFamily(config)) {
		diskType = provisionedDisk
	}
	defaultLocalSSDs(config)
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
}

// defaultLocalSSDs reads a zero count as the disks that come with the machine type.
func defaultLocalSSDs(config object) {
	block := "ephemeralStorageLocalSsdConfig"
	if doc.Has(config, "localNvmeSsdBlockConfig") {
		block = "localNvmeSsdBlockConfig"
	}
	if count := bundledSSDs(config); count > 0 {
		doc.Default(config, object{block + ".localSsdCount": count})
	}
}

// normaliseNodeConfig adds what GKE keeps on a pool whatever an update replaces.
func normaliseNodeConfig(pool object) {
	config := doc.Ensure(pool, "config")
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
	if windows(config) {
		types().OmitZeros("WindowsNodeConfig", doc.Child(config, "windowsNodeConfig"))
		doc.Default(config, object{"windowsNodeConfig.osVersion": "OS_VERSION_LTSC2019"})
	}
	addResourceLabels(pool)
	addTaints(pool)
}

func windows(config object) bool {
	return strings.HasPrefix(doc.String(config, "imageType"), "WINDOWS")
}

func customImageType(config object) bool {
	return strings.HasPrefix(doc.String(config, "imageType"), "CUSTOM")
}

// checkImage refuses an image of the user's own under one of GKE's image types.
func checkImage(config object) error {
	stock := doc.String(config, "nodeImageConfig.imageProject") == stockImageProject &&
		strings.HasPrefix(doc.String(config, "nodeImageConfig.image"), "gke-")
	if !stock && len(doc.Child(config, "nodeImageConfig")) > 0 && !customImageType(config) {
		return gapi.Invalid("A custom image needs a custom image type such as CUSTOM_CONTAINERD, not %s.", config["imageType"])
	}
	return nil
}

func checkDiskPerformance(config object) error {
	provisioned := doc.Int(config, "bootDisk.provisionedIops") != 0 || doc.Int(config, "bootDisk.provisionedThroughput") != 0
	if provisioned && !strings.EqualFold(doc.String(config, "diskType"), provisionedDisk) {
		return gapi.Invalid("Provisioned IOPS and throughput need the disk type %s.", provisionedDisk)
	}
	return nil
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
