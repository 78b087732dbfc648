//! The records that the crate parses. It hands back the others as bytes.

use crate::json::{array, bytes, text, Object};
use linux_perf_data::linux_perf_event_reader::{
    CommonData, ContextSwitchRecord, EventRecord, ForkOrExitRecord, Mmap2FileId, Mmap2Record,
    RawEventRecord, RecordType, Regs, SampleRecord, ThrottleRecord,
};
use linux_perf_data::{RawUserRecord, UserRecord};
use std::io;

/// The crate has one id, from whichever of the two fields the event has.
fn with_id(object: Object, id: Option<u64>) -> Object {
    object.maybe("id", id).maybe("identifier", id)
}

fn trailer(common: CommonData) -> Object {
    with_id(Object::default(), common.id)
        .maybe("pid", common.pid)
        .maybe("tid", common.tid)
        .maybe("time", common.timestamp)
        .maybe("stream_id", common.stream_id)
        .maybe("cpu", common.cpu)
}

fn registers(regs: Option<Regs>) -> Object {
    let values = (0..64).filter_map(|number| regs.as_ref()?.get(number));
    Object::default().with("regs", array(values))
}

fn sample_line(sample: SampleRecord) -> Object {
    let callchain =
        sample.callchain.map(|chain| array((0..chain.len()).filter_map(|index| chain.get(index))));
    let stack = sample.user_stack.map(|(data, dyn_size)| {
        Object::default().with("data", bytes(&data.as_slice())).with("dyn_size", dyn_size)
    });
    let line = with_id(Object::line("sample"), sample.id);
    #[cfg(feature = "intr-regs")]
    let line = line.with("regs_intr", registers(sample.intr_regs));
    #[cfg(not(feature = "intr-regs"))]
    let line = line.or_null("regs_intr", None::<Object>);

    line.maybe("ip", sample.ip)
        .maybe("pid", sample.pid)
        .maybe("tid", sample.tid)
        .maybe("time", sample.timestamp)
        .maybe("addr", sample.addr)
        .maybe("stream_id", sample.stream_id)
        .maybe("cpu", sample.cpu)
        .maybe("period", sample.period)
        .maybe("callchain", callchain)
        .maybe("raw", sample.raw.map(|raw| bytes(&raw.as_slice())))
        .with("regs_user", registers(sample.user_regs))
        .maybe("stack_user", stack)
        .maybe("phys_addr", sample.phys_addr)
        .maybe("data_page_size", sample.data_page_size)
        .maybe("code_page_size", sample.code_page_size)
}

fn thread_line(kind: &str, pid: i32, tid: i32) -> Object {
    Object::line(kind).with("pid", pid).with("tid", tid)
}

fn task_line(kind: &str, task: ForkOrExitRecord) -> Object {
    thread_line(kind, task.pid, task.tid)
        .with("ppid", task.ppid)
        .with("ptid", task.ptid)
        .with("time", task.timestamp)
}

fn throttle_line(kind: &str, throttle: ThrottleRecord) -> Object {
    Object::line(kind).with("time", throttle.timestamp).with("id", throttle.id)
}

fn mmap2_line(map: Mmap2Record) -> Object {
    let line = thread_line("mmap2", map.pid, map.tid)
        .with("addr", map.address)
        .with("len", map.length)
        .with("pgoff", map.page_offset)
        .with("prot", map.protection)
        .with("flags", map.flags)
        .with("filename", text(map.path.as_slice()));

    match map.file_id {
        Mmap2FileId::BuildId(id) => line.with("build_id", bytes(&id)),
        Mmap2FileId::InodeAndVersion(file) => line
            .with("maj", file.major)
            .with("min", file.minor)
            .with("ino", file.inode)
            .with("ino_generation", file.inode_generation),
    }
}

fn switch_line(record_type: RecordType, switch: ContextSwitchRecord) -> Object {
    let (pid, tid) = match switch {
        ContextSwitchRecord::In { prev_pid, prev_tid } => (prev_pid, prev_tid),
        ContextSwitchRecord::Out { next_pid, next_tid, .. } => (next_pid, next_tid),
    };
    let kind = if record_type == RecordType::SWITCH { "switch" } else { "switch_cpu_wide" };

    Object::line(kind).maybe("next_prev_pid", pid).maybe("next_prev_tid", tid)
}

pub fn print_event_record(record: &RawEventRecord) -> io::Result<()> {
    let line = match record.parse()? {
        EventRecord::Sample(sample) => {
            sample_line(sample).with("misc", record.misc).print();
            return Ok(());
        }
        EventRecord::Comm(comm) => {
            thread_line("comm", comm.pid, comm.tid).with("comm", text(comm.name.as_slice()))
        }
        EventRecord::Exit(task) => task_line("exit", task),
        EventRecord::Fork(task) => task_line("fork", task),
        EventRecord::Mmap(map) => thread_line("mmap", map.pid, map.tid)
            .with("addr", map.address)
            .with("len", map.length)
            .with("pgoff", map.page_offset)
            .with("filename", text(map.path.as_slice())),
        EventRecord::Mmap2(map) => mmap2_line(map),
        EventRecord::Lost(lost) => {
            Object::line("lost").with("id", lost.id).with("lost", lost.count)
        }
        EventRecord::Throttle(throttle) => throttle_line("throttle", throttle),
        EventRecord::Unthrottle(throttle) => throttle_line("unthrottle", throttle),
        EventRecord::ContextSwitch(switch) => switch_line(record.record_type, switch),
        _ => return Ok(()),
    };
    line.with("misc", record.misc).with("sample_id", trailer(record.common_data()?)).print();
    Ok(())
}

pub fn print_user_record(record: &RawUserRecord) -> io::Result<()> {
    if let UserRecord::ThreadMap(map) = record.parse()? {
        let entries = map.iter().map(|entry| {
            Object::default().with("pid", entry.tid).with("comm", text(entry.name.as_slice()))
        });
        Object::line("thread_map")
            .with("misc", record.misc)
            .with("entries", array(entries))
            .print();
    }
    Ok(())
}
