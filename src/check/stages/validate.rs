//! Runs the kernel over a batch, which gives each row its status by the rule and by its solution.

use super::{Flow, Order, Stage};
use crate::check::job::Job;
use crate::rule::kernel::Kernel;

pub struct Validating {
    pub kernel: Kernel,
}

impl Stage for Validating {
    fn order(&self) -> Order {
        Order::Any
    }

    fn run(&self, job: &mut Job) -> Flow {
        job.batch.judge(self.kernel);
        Flow::Continue
    }
}
