# shellcheck shell=bash
# Finds the programs that ./dev needs: on PATH, else from conda-forge or Debian, else it says what to install.

# Root's tools are where the lab's other users can run them too.
if ((EUID == 0)); then cache=/var/cache; else cache=${XDG_CACHE_HOME:-$HOME/.cache}; fi
export KARVE_TOOLS=${KARVE_TOOLS:-$cache/karve}
PATH=$PATH:/usr/sbin

say() { echo "dev: $*" >&2; }
die() { say "$@" && exit 1; }
have() { command -v "$1" >/dev/null; }

# conda_install NAME PACKAGE...: gives the packages a folder of their own, so that their libraries shadow nothing.
conda_install() {
  local prefix=$KARVE_TOOLS/$1 installer
  [[ ! -e $prefix/.complete ]] || return 0
  installer=$(command -v micromamba || command -v mamba || command -v conda) ||
    die "$1 is missing. Put it on PATH, or install micromamba and ./dev will fetch ${*:2} from conda-forge."
  say "installing ${*:2} from conda-forge in $prefix"
  rm -rf "$prefix"
  "$installer" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "${@:2}" >&2 ||
    die "${*:2} could not be installed"
  touch "$prefix/.complete"
}

# need_conda PROGRAM:PACKAGE...
need_conda() {
  local pair
  for pair; do
    have "${pair%%:*}" && continue
    conda_install "${pair%%:*}" "${pair#*:}"
    PATH=$PATH:$KARVE_TOOLS/${pair%%:*}/bin
  done
}

# need_debian PROGRAM_OR_FILE:PACKAGE...: fails, naming the packages, where it may not install them.
need_debian() {
  local pair missing=() sudo=()
  for pair; do have "${pair%:*}" || compgen -G "${pair%:*}" >/dev/null || missing+=("${pair#*:}"); done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || sudo=(sudo --non-interactive)
  if ! have apt-get || ! "${sudo[@]}" true 2>/dev/null; then
    say "programs are missing. On Debian: sudo apt-get install ${missing[*]}"
    return 1
  fi
  say "installing ${missing[*]} from Debian's packages"
  "${sudo[@]}" apt-get -qq update >&2 &&
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null
}

need_jdk() {
  local home javac
  javac=$(readlink -f "$(command -v javac)") || true
  for home in "${JAVA_HOME:-}" "${javac%/bin/javac}" /usr/lib/jvm/*; do
    if [[ -x $home/bin/javac ]] && grep -qs '^JAVA_VERSION="25[."]' "$home/release"; then
      export JAVA_HOME=$home
      return
    fi
  done
  conda_install jdk openjdk=25
  export JAVA_HOME=$KARVE_TOOLS/jdk/lib/jvm
}

need_build_tools() {
  need_jdk
  need_conda mvn:maven npm:nodejs
}

need_lab_tools() {
  need_conda etcd:etcd kube-apiserver:kubernetes-server=1.34 kubectl:kubernetes-client=1.34 helm:kubernetes-helm \
    openssl:openssl
}

need_terminal() { need_debian tmux:tmux less:less; }

need_browser() { need_debian chromium:chromium '/usr/share/fonts/truetype/liberation*:fonts-liberation'; }

need_postgres() { need_conda initdb:postgresql; }

need_mpi() {
  need_debian gcc:gcc mpirun.openmpi:openmpi-bin '/usr/lib/*/openmpi/include/mpi.h:libopenmpi-dev' \
    mpiexec.mpich:mpich '/usr/include/*/mpich/mpi.h:libmpich-dev'
}

# unpack_debian PACKAGE: into a folder of its own, for a server that installing would start as a service.
unpack_debian() {
  local prefix=$KARVE_TOOLS/$1
  say "unpacking $1 from Debian's package in $prefix"
  mkdir -p "$prefix" && apt-get -qq update >&2 &&
    (cd "$prefix" && apt-get -qq -o APT::Sandbox::User=root download "$1" && dpkg-deb -x ./*.deb . && rm ./*.deb)
}

need_pytorch() {
  have torchrun && return
  conda_install pytorch pytorch-cpu
  PATH=$PATH:$KARVE_TOOLS/pytorch/bin
}

# One Python with all the workflow tools, which their tests put on PATH.
need_clients() { conda_install clients dask-jobqueue submitit parsl pytorch-lightning pytorch-cpu; }

# For real-node.
need_node_tools() {
  need_conda kube-controller-manager:kubernetes-server=1.34 kubelet:kubernetes-node=1.34
  need_debian runc:runc /usr/lib/cni/bridge:containernetworking-plugins ip:iproute2 iptables:iptables socat:socat || return
  need_registry
}

need_registry() {
  PATH=$PATH:$KARVE_TOOLS/containerd/usr/bin:$KARVE_TOOLS/docker-registry/usr/bin
  have containerd || unpack_debian containerd || return
  have docker-registry || unpack_debian docker-registry
}

need_sshd() {
  need_debian ssh:openssh-client '/usr/lib/*/libwrap.so.0:libwrap0' curl:curl || return
  PATH=$PATH:$KARVE_TOOLS/openssh-server/usr/sbin
  have sshd || unpack_debian openssh-server
}

# For ldap-host.
need_ldap() {
  local package
  need_debian '/usr/lib/*/libwrap.so.0:libwrap0' '/usr/lib/*/libltdl.so.7:libltdl7' \
    '/usr/lib/*/libldap-2.5.so.0:libldap-2.5-0' '/usr/lib/*/libgssapi_krb5.so.2:libgssapi-krb5-2' || return
  for package in slapd nslcd libnss-ldapd; do
    [[ -d $KARVE_TOOLS/$package/usr ]] || unpack_debian "$package" || return
  done
}
