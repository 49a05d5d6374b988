//! Whom HTTPS trusts.

use std::{fs, path::Path};
use ureq::tls::{Certificate, RootCerts};

/// Where Android keeps its authorities, one in a file: from version 14 on, and before.
const ANDROID_FOLDERS: [&str; 2] = ["/apex/com.android.conscrypt/cacerts", "/system/etc/security/cacerts"];

/// The system's authorities. Android's own verifier needs Java classes, which a native app does not carry.
pub(crate) fn of_system() -> RootCerts {
    if !cfg!(target_os = "android") {
        return RootCerts::PlatformVerifier;
    }
    let mut stores = ANDROID_FOLDERS.iter().map(|folder| in_folder(Path::new(folder)));
    stores.find(|store| !store.is_empty()).unwrap_or_default().into()
}

fn in_folder(folder: &Path) -> Vec<Certificate<'static>> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    files.filter_map(|file| Certificate::from_pem(&fs::read(file.path()).ok()?).ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_as_android_keeps_it_gives_its_certificates() {
        let folder = tempfile::tempdir().unwrap();
        let described = "-----BEGIN CERTIFICATE-----\nAQID\n-----END CERTIFICATE-----\nCertificate:\n    Data:\n";
        fs::write(folder.path().join("01419da9.0"), described).unwrap();
        fs::write(folder.path().join("stray"), "no certificate").unwrap();
        assert_eq!(in_folder(folder.path()).iter().map(Certificate::der).collect::<Vec<_>>(), [[1, 2, 3]]);
        assert!(in_folder(&folder.path().join("absent")).is_empty());
    }
}
